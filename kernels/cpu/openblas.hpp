#pragma once

#include <cblas.h>
#include <omp.h>

#include <limits>
#include <mutex>
#include <string>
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

template <typename Number, typename... Arguments>
void gemv(Arguments... arguments) {
  if constexpr (std::is_same_v<Number, double>) {
    cblas_dgemv(CblasColMajor, arguments...);
  } else {
    cblas_sgemv(CblasColMajor, arguments...);
  }
}

template <typename Number, typename... Arguments>
void gemm(Arguments... arguments) {
  if constexpr (std::is_same_v<Number, double>) {
    cblas_dgemm(CblasColMajor, arguments...);
  } else {
    cblas_sgemm(CblasColMajor, arguments...);
  }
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
