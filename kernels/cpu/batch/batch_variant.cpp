#include "cometune/kernels/cpu/batch/batch_variant.hpp"

#include <algorithm>
#include <limits>

#include "cometune/kernels/cpu/batch/portion_kernels.hpp"
#include "cometune/kernels/cpu/batch/small_products.hpp"

namespace cometune::kernels::cpu {
namespace {

class CpuBatch final : public PortionVariant {
 public:
  VariantInfo info() const override {
    return {"cpu-batch", DeviceKind::cpu, false, 1,
            "small products in registers, for a regular workload, with no tables"};
  }

  std::vector<Knob> knobs(const Request& request) const override {
    return {threads_knob(request), instructions_knob()};
  }

  Settings default_settings(const Request& request) const override {
    return {{"threads", request.device().info().units},
            {"instructions", instructions_knob().values.back()}};
  }

  std::string objection(const Request& request, const Settings& settings) const override {
    return first_objection(
        {PortionVariant::objection(request, settings), instructions_objection(settings)});
  }

  double predicted_seconds(const Request& request, const Settings& settings) const override {
    const double narrowing = 1 << (instructions_knob().values.back() - settings.at("instructions"));
    // Blocks of a large matrix are not packed, and complex ones take twice the loads.
    const bool is_small = std::ranges::all_of(request.batches(), [](const Batch& batch) {
      return std::max(batch.rows, batch.columns) <= 64 ||
             std::min(batch.rows, batch.columns) <= longest_thin_line;
    });
    const double slowing =
        (is_small ? 1 : 1.5) * (request.workload().numbers == Numbers::complex ? 2 : 1);
    return slowing * seconds_at({20e-9, 2e-9, 0.8 / narrowing}, request, settings);
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    return make_two_way_plan(request, [settings](const Request& kept, Direction direction) {
      const auto instructions = static_cast<InstructionSet>(settings.at("instructions"));
      return make_portion_pass(kept, direction, threads_in(settings),
                               own_portion_kernel(kept, instructions));
    });
  }
};

}  // namespace

double PortionVariant::seconds_at(const Rates& rates, const Request& request,
                                  const Settings& settings) {
  const int threads = std::min(threads_in(settings), request.device().info().units);
  const Ceilings ceilings = estimate_ceilings(request, settings);
  double bytes = 0;
  double calls = 0;
  for (const Batch& batch : request.batches()) {
    bytes +=
        1.0 * batch.count * batch.rows * batch.columns * request.matrix_number_bytes() +
        1.0 * batch.products() * (1.0 * batch.rows + batch.columns) * request.vector_number_bytes();
    calls += batch.count * (batch.vectors == 1 ? rates.product_seconds : rates.portion_seconds);
  }
  const bool is_cached = bytes < 0.5 * request.device().info().cache_bytes;
  const double reading =
      bytes / (is_cached ? ceilings.cache_bytes_per_second : ceilings.memory_bytes_per_second);
  const double arithmetic =
      request.work().flops / (rates.share_of_peak * ceilings.flops_per_second);
  return (std::max(reading, arithmetic) + calls / threads) / busy_share(request, threads);
}

std::string cblas_objection(const Request& request) {
  if (has_short_matrices(request.workload().numbers)) {
    return "it takes no fp16 or bf16 matrices";
  }
  const bool fits = std::ranges::all_of(request.batches(), [](const Batch& batch) {
    return batch.step <= std::numeric_limits<int>::max() &&
           batch.leading_dimension <= std::numeric_limits<int>::max();
  });
  return fits ? "" : "it takes steps and leading dimensions below 2^31";
}

const Variant* batch_variant() {
  static const CpuBatch variant;
  return &variant;
}

}  // namespace cometune::kernels::cpu
