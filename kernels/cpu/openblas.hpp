#pragma once

#include <cblas.h>
#include <omp.h>

#include <limits>
#include <mutex>
#include <string>
#include <tuple>
#include <type_traits>

#include "cometune/kernels/workload.hpp"

namespace cometune::kernels::cpu {

/// Sets how many threads each OpenBLAS call may use, for as long as this object lives. OpenBLAS'
/// pthreads build keeps its own count; its OpenMP build follows, and overwrites, OpenMP's.
class BlasThreads {
 public:
  explicit BlasThreads(int threads) { openblas_set_num_threads(threads); }
  BlasThreads(const BlasThreads&) = delete;
  BlasThreads& operator=(const BlasThreads&) = delete;
  ~BlasThreads() {
    openblas_set_num_threads(openblas_threads_);
    omp_set_num_threads(openmp_threads_);
  }

 private:
  /// The count is the whole process', so plans take turns.
  static inline std::mutex mutex_;
  std::lock_guard<std::mutex> lock_{mutex_};
  int openblas_threads_ = openblas_get_num_threads();
  int openmp_threads_ = omp_get_max_threads();
};

/// CBLAS takes a real α or β by value, and a complex one by its address.
template <typename Number>
auto blas_scalar(const Number& scalar) {
  if constexpr (std::is_floating_point_v<Number>) {
    return scalar;
  } else {
    return &scalar;
  }
}

/// The place of a type's function among the four of each name: s, d, c and z.
template <typename Number>
constexpr int blas_index =
    std::is_floating_point_v<Number> ? sizeof(Number) / 8 : 2 + sizeof(Number) / 16;

template <typename Number, typename... Arguments>
void gemv(Arguments... arguments) {
  constexpr std::tuple functions(&cblas_sgemv, &cblas_dgemv, &cblas_cgemv, &cblas_zgemv);
  std::get<blas_index<Number>>(functions)(CblasColMajor, arguments...);
}

template <typename Number, typename... Arguments>
void gemm(Arguments... arguments) {
  constexpr std::tuple functions(&cblas_sgemm, &cblas_dgemm, &cblas_cgemm, &cblas_zgemm);
  std::get<blas_index<Number>>(functions)(CblasColMajor, arguments...);
}

inline std::string blas_objection(const Workload& workload) {
  for (const Matrix& matrix : workload.matrices) {
    if (matrix.leading_dimension > std::numeric_limits<blasint>::max()) {
      return "a leading dimension is too large for OpenBLAS' integers";
    }
  }
  return "";
}

}  // namespace cometune::kernels::cpu
