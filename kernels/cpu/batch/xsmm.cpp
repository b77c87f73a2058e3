// libxsmm's kernels, which it generates for each size. They are there if the build found the
// library.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#ifdef COMETUNE_HAS_LIBXSMM
#include <libxsmm.h>
#endif

#include "cometune/kernels/cpu/batch/batch_variant.hpp"
#include "cometune/kernels/cpu/batch/portion_kernels.hpp"

namespace cometune::kernels::cpu {
namespace {

constexpr int longest_side = 128;

#ifdef COMETUNE_HAS_LIBXSMM
constexpr bool has_libxsmm = true;

/// libxsmm sets a variable as it starts, which would bind the threads of the caller's child
/// processes.
void start_libxsmm() {
  [[maybe_unused]] static const bool is_started = [] {
    const bool was_set = std::getenv("OMP_PROC_BIND") != nullptr;
    libxsmm_init();
    return was_set || unsetenv("OMP_PROC_BIND") == 0;
  }();
}

/// Null if libxsmm has no kernel for it. It has only α = 1 with β = 0 or 1, and no transposed
/// matrix, so it takes lines as the vectors of a product with one row.
template <typename Real>
auto dispatch(const DirectedBatch& batch, int vectors, Real beta) {
  const auto function =
      std::get<sizeof(Real) / 8>(std::pair(&libxsmm_smmdispatch, &libxsmm_dmmdispatch));
  const auto leading = static_cast<libxsmm_blasint>(batch.leading_dimension);
  const int no_prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
  const Real one = 1;
  return batch.sums_along_lines ? function(1, batch.outputs, batch.terms, nullptr, &leading,
                                           nullptr, &one, &beta, nullptr, &no_prefetch)
                                : function(batch.outputs, vectors, batch.terms, &leading, nullptr,
                                           nullptr, &one, &beta, nullptr, &no_prefetch);
}

/// Returns false, and does nothing, if libxsmm cannot.
template <typename Real>
bool multiply_in_place(const Portion& portion, int block) {
  const DirectedBatch& batch = portion.batch;
  const auto beta = static_cast<Real>(portion.scalars.beta);
  const bool takes_blocks = portion.matrix_step == 0 && !batch.sums_along_lines;
  const int vectors =
      takes_blocks ? static_cast<int>(std::min<std::int64_t>(block, portion.products)) : 1;
  const int rest = static_cast<int>(portion.products % vectors);
  const auto for_block = dispatch<Real>(batch, vectors, beta);
  const auto for_rest = rest == 0 ? for_block : dispatch<Real>(batch, rest, beta);
  if (portion.scalars.alpha != 1 || for_block == nullptr || for_rest == nullptr) {
    return false;
  }
  const auto* matrix = static_cast<const Real*>(portion.matrix);
  const auto* input = static_cast<const Real*>(portion.input);
  auto* output = static_cast<Real*>(portion.output);
  const bool along = batch.sums_along_lines;
  const std::int64_t input_step = std::int64_t{vectors} * batch.terms;
  const std::int64_t output_step = std::int64_t{vectors} * batch.outputs;
  for (std::int64_t calls = portion.products / vectors; calls > 0; --calls) {
    for_block(along ? input : matrix, along ? matrix : input, output);
    matrix += portion.matrix_step;
    input += input_step;
    output += output_step;
  }
  if (rest > 0) {
    for_rest(matrix, input, output);
  }
  return true;
}

/// A shared matrix is transposed once for all its vectors.
template <typename Real>
bool multiply_by_xsmm(const Portion& portion, int block) {
  if (!portion.batch.sums_along_lines || portion.matrix_step != 0 || portion.products < 8) {
    return multiply_in_place<Real>(portion, block);
  }
  DirectedBatch batch = portion.batch;
  alignas(64) std::array<Real, longest_side * longest_side> copy;
  libxsmm_otrans(copy.data(), portion.matrix, sizeof(Real), batch.terms, batch.outputs,
                 batch.leading_dimension, batch.outputs);
  batch.sums_along_lines = false;
  batch.leading_dimension = batch.outputs;
  return multiply_in_place<Real>({batch, copy.data(), 0, portion.input, portion.output,
                                  portion.output_step, portion.products, portion.scalars},
                                 block);
}
#else
constexpr bool has_libxsmm = false;

void start_libxsmm() {}

template <typename Real>
bool multiply_by_xsmm(const Portion& /*portion*/, int /*block*/) {
  return false;
}
#endif

class Xsmm final : public PortionVariant {
 public:
  VariantInfo info() const override {
    return {"libxsmm", DeviceKind::cpu, true, 1,
            "libxsmm's kernel for the size, on the caller's buffers, if it is installed"};
  }

  bool is_trusted(const Task& /*task*/) const override { return true; }

  std::vector<Knob> knobs(const Request& request) const override {
    const bool is_shared = std::ranges::any_of(
        request.batches(), [](const Batch& batch) { return batch.vectors > 1; });
    return {
        threads_knob(request),
        {"vectors", "most vectors in one call",
         is_shared ? std::vector<std::int64_t>{12, 24, 56, 168} : std::vector<std::int64_t>{24}}};
  }

  Settings default_settings(const Request& request) const override {
    return {{"threads", request.device().info().units}, {"vectors", 24}};
  }

  std::string objection(const Request& request, const Settings& settings) const override {
    return first_objection({PortionVariant::objection(request, settings),
                            range_objection(settings, "vectors", 1, 1024)});
  }

  double predicted_seconds(const Request& request, const Settings& settings) const override {
    return 1.6 * seconds_at({60e-9, 4e-9, 0.8}, request, settings);
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    start_libxsmm();
    return make_two_way_plan(request, [settings](const Request& kept, Direction direction) {
      const auto multiply = kept.precision() == Precision::float64 ? multiply_by_xsmm<double>
                                                                   : multiply_by_xsmm<float>;
      const PortionKernel own = own_portion_kernel(kept, widest_instruction_set());
      const auto block = static_cast<int>(settings.at("vectors"));
      return make_portion_pass(kept, direction, threads_in(settings), [=](const Portion& portion) {
        const bool is_plain = portion.scalars.beta == 0 || portion.scalars.beta == 1;
        if (!is_plain || !multiply(portion, block)) {
          own(portion);
        }
      });
    });
  }

 private:
  std::string own_objection(const Request& request) const override {
    if (!has_libxsmm) {
      return "this build did not find libxsmm";
    }
    const bool is_small = std::ranges::all_of(request.batches(), [](const Batch& batch) {
      return std::max<std::int64_t>(batch.leading_dimension, batch.columns) <= longest_side;
    });
    return is_small && request.workload().numbers == Numbers::real
               ? ""
               : "it takes real matrices of up to 128 x 128";
  }
};

}  // namespace

const Variant* xsmm() {
  static const Xsmm variant;
  return &variant;
}

}  // namespace cometune::kernels::cpu
