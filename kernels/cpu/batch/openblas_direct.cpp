// OpenBLAS on the caller's buffers: a GEMM for a matrix with several vectors, and else a GEMV.
#include <algorithm>
#include <vector>

#include "cometune/kernels/cpu/batch/batch_variant.hpp"
#include "cometune/kernels/cpu/openblas.hpp"

namespace cometune::kernels::cpu {
namespace {

/// Some of OpenBLAS' complex GEMVs read past the end of x, so a portion's last input is copied.
template <typename Number>
const Number* padded_copy(const Number* input, std::size_t terms) {
  constexpr std::size_t padding = 16;
  thread_local std::vector<Number> copy;
  copy.resize(std::max(copy.size(), terms + padding));
  std::copy_n(input, terms, copy.begin());
  return copy.data();
}

template <typename Number>
void multiply_by_openblas(const Portion& portion) {
  const DirectedBatch& batch = portion.batch;
  const CBLAS_TRANSPOSE operation = batch.sums_along_lines ? CblasTrans : CblasNoTrans;
  const auto* matrix = static_cast<const Number*>(portion.matrix);
  const auto* input = static_cast<const Number*>(portion.input);
  auto* output = static_cast<Number*>(portion.output);
  const Number alpha(portion.scalars.alpha);
  const Number beta(portion.scalars.beta);
  if (portion.matrix_step == 0) {
    gemm<Number>(operation, CblasNoTrans, batch.outputs, portion.products, batch.terms,
                 blas_scalar(alpha), matrix, batch.leading_dimension, input, batch.terms,
                 blas_scalar(beta), output, portion.output_step);
    return;
  }
  // Some OpenBLAS versions multiply y by a zero β, which would keep a stale NaN.
  const Number kept = portion.scalars.beta == 0 ? Number(1) : beta;
  for (std::int64_t product = 0; product < portion.products; ++product, output += batch.outputs) {
    std::fill_n(output, portion.scalars.beta == 0 ? batch.outputs : 0, Number());
    const Number* x = input + product * batch.terms;
    const bool is_at_risk = !std::is_floating_point_v<Number> && product + 1 == portion.products;
    gemv<Number>(operation, batch.line_length(), batch.lines(), blas_scalar(alpha),
                 matrix + product * portion.matrix_step, batch.leading_dimension,
                 is_at_risk ? padded_copy(x, batch.terms) : x, 1, blas_scalar(kept), output, 1);
  }
}

/// Our threads share the products, so OpenBLAS must start none of its own.
class OneThreadEach final : public Pass {
 public:
  explicit OneThreadEach(std::unique_ptr<Pass> pass) : pass_(std::move(pass)) {}

  void update(const void* matrices, Stream stream) override { pass_->update(matrices, stream); }

  void apply(const void* input, void* output, Scalars scalars, Stream stream) override {
    const BlasThreads one_each(1);
    pass_->apply(input, output, scalars, stream);
  }

 private:
  std::unique_ptr<Pass> pass_;
};

class OpenblasDirect final : public PortionVariant {
 public:
  VariantInfo info() const override {
    return {"openblas-direct", DeviceKind::cpu, true, 1,
            "OpenBLAS GEMV or GEMM on the caller's buffers"};
  }

  bool is_trusted(const Task& task) const override {
    const Request request(task);
    return Variant::is_trusted(task) ||
           has_short_sums(request.batches(), request.workload().numbers);
  }

  double predicted_seconds(const Request& request, const Settings& settings) const override {
    return 1.2 * seconds_at({300e-9, 40e-9, 0.7}, request, settings);
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    return make_two_way_plan(request, [threads = threads_in(settings)](const Request& kept,
                                                                       Direction direction) {
      const PortionKernel kernel = with_number_type(
          kept, []<typename Number>(Number) { return &multiply_by_openblas<Number>; });
      return std::make_unique<OneThreadEach>(make_portion_pass(kept, direction, threads, kernel));
    });
  }

 private:
  std::string own_objection(const Request& request) const override {
    return cblas_objection(request);
  }
};

}  // namespace

const Variant* openblas_direct() {
  static const OpenblasDirect variant;
  return &variant;
}

}  // namespace cometune::kernels::cpu
