// MKL's strided batch of GEMVs, or its GEMM for a shared matrix. It is loaded if it is installed.
#include <fmt/format.h>

#include <algorithm>

#include "cometune/base/shared_library.hpp"
#include "cometune/kernels/cpu/batch/batch_variant.hpp"
#include "cometune/kernels/cpu/openblas.hpp"

namespace cometune::kernels::cpu {
namespace {

/// Empty if there is none. PyPI's packages have only the name with the version.
const std::string& mkl_file() {
  static const std::string file = []() -> std::string {
    for (const char* name : {"libmkl_rt.so", "libmkl_rt.so.3", "libmkl_rt.so.2"}) {
      if (has_library(name)) {
        return name;
      }
    }
    return {};
  }();
  return file;
}

template <typename Function>
Function* mkl_function(const std::string& name) {
  return reinterpret_cast<Function*>(find_in_library(mkl_file(), name.c_str()));
}

template <typename Number>
PortionKernel mkl_kernel() {
  using Scalar = decltype(blas_scalar(Number()));
  // Our threads share the products, and Intel's OpenMP does not mix with GCC's.
  constexpr int sequential = 1;
  constexpr int integers_of_32_bits = 0;
  mkl_function<int(int)>("MKL_Set_Threading_Layer")(sequential);
  mkl_function<int(int)>("MKL_Set_Interface_Layer")(integers_of_32_bits);
  const char letter = "sdcz"[blas_index<Number>];
  const auto gemv_batch = mkl_function<void(int, int, int, int, Scalar, const void*, int, int,
                                            const void*, int, int, Scalar, void*, int, int, int)>(
      fmt::format("cblas_{}gemv_batch_strided", letter));
  const auto one_gemm =
      mkl_function<void(int, int, int, int, int, int, Scalar, const void*, int, const void*, int,
                        Scalar, void*, int)>(fmt::format("cblas_{}gemm", letter));
  return [=](const Portion& portion) {
    const DirectedBatch& batch = portion.batch;
    const int operation = batch.sums_along_lines ? CblasTrans : CblasNoTrans;
    const Number alpha(portion.scalars.alpha);
    const Number beta(portion.scalars.beta);
    if (portion.matrix_step == 0) {
      one_gemm(CblasColMajor, operation, CblasNoTrans, batch.outputs, portion.products, batch.terms,
               blas_scalar(alpha), portion.matrix, batch.leading_dimension, portion.input,
               batch.terms, blas_scalar(beta), portion.output, portion.output_step);
    } else {
      gemv_batch(CblasColMajor, operation, batch.line_length(), batch.lines(), blas_scalar(alpha),
                 portion.matrix, batch.leading_dimension,
                 portion.products == 1 ? batch.leading_dimension * batch.lines() : batch.step,
                 portion.input, 1, batch.terms, blas_scalar(beta), portion.output, 1, batch.outputs,
                 portion.products);
    }
  };
}

class MklBatch final : public PortionVariant {
 public:
  VariantInfo info() const override {
    return {"mkl", DeviceKind::cpu, true, 1,
            "MKL's strided batch or GEMM on the caller's buffers, if it is installed"};
  }

  /// A plan that nobody asked for should not load it into the caller's process.
  bool is_trusted(const Task& /*task*/) const override { return false; }

  double predicted_seconds(const Request& request, const Settings& settings) const override {
    return 1.2 * seconds_at({100e-9, 15e-9, 0.8}, request, settings);
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    return make_two_way_plan(
        request, [threads = threads_in(settings)](const Request& kept, Direction direction) {
          return make_portion_pass(
              kept, direction, threads,
              with_number_type(kept, []<typename Number>(Number) { return mkl_kernel<Number>(); }));
        });
  }

 private:
  std::string own_objection(const Request& request) const override {
    const bool has_whole_lines = std::ranges::all_of(request.batches(), [](const Batch& batch) {
      return batch.count == 1 || batch.step >= batch.leading_dimension * batch.columns;
    });
    if (!has_whole_lines) {
      return "its matrices' step must cover their last column's padding";
    }
    return mkl_file().empty() ? "libmkl_rt is not installed, or not on LD_LIBRARY_PATH"
                              : cblas_objection(request);
  }
};

}  // namespace

const Variant* mkl_batch() {
  static const MklBatch variant;
  return &variant;
}

}  // namespace cometune::kernels::cpu
