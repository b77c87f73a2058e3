#include "cometune/kernels/cuda/batch/by_output.hpp"

#include <algorithm>
#include <cmath>

#include "cometune/kernels/cuda/batch/by_output_kernel.hpp"
#include "cometune/kernels/cuda/gpu_plan.hpp"
#include "cometune/kernels/cuda/gpu_settings.hpp"
#include "cometune/kernels/cuda/rates.hpp"

namespace cometune::kernels::cuda {
namespace {

class ByOutputPass final : public Pass {
 public:
  ByOutputPass(const Request& request, Direction direction, Memory memory)
      : precision_(request.precision()), workspace_(request.device(), memory) {
    const OutputTable table = make_output_table(request, direction);
    table_ = {workspace_.copy_of(table.stretches), workspace_.copy_of(table.pieces),
              workspace_.copy_of(table.owners), std::ssize(table.owners),
              direction == Direction::transposed};
  }

  void update(const void* matrices, Stream /*stream*/) override { matrices_ = matrices; }

  void apply(const void* input, void* output, Scalars scalars, Stream stream) override {
    sum_by_output(table_, precision_, matrices_, {input, output, scalars.alpha, scalars.beta},
                  static_cast<cudaStream_t>(stream));
  }

  std::size_t bytes() const override { return workspace_.bytes(); }

 private:
  Precision precision_;
  Workspace workspace_;
  DeviceOutputTable table_;
  const void* matrices_ = nullptr;
};

class ByOutput final : public Variant {
 public:
  VariantInfo info() const override {
    return {.name = "by-output",
            .device = DeviceKind::cuda,
            .summary = "a thread sums each output, for small matrices in any order or overlap"};
  }

  std::string why_left_out(const Task& task) const override {
    return why_no_output_table(Request(task));
  }

  std::vector<Knob> knobs(const Request& /*request*/) const override { return {memory_knob()}; }

  Settings default_settings(const Request& /*request*/) const override { return {{"memory", 0}}; }

  std::string objection(const Request& request, const Settings& settings) const override {
    const std::string refusal = output_table_objection(request);
    return refusal.empty() ? settings_objection(request, knobs(request), settings) : refusal;
  }

  double predicted_seconds(const Request& request, const Settings& /*settings*/) const override {
    // A thread waits this long for each eight terms.
    constexpr double load_seconds = 0.7e-6;
    const DeviceInfo& gpu = request.device().info();
    const double entries = request.work().flops / 2;
    const double outputs = std::max<double>(request.given().y_size, 1);
    // Lanes that take neighbouring lines waste most of each load.
    const double efficiency = request.direction() == Direction::forward ? 0.7 : 0.4;
    const double reading = (entries + 3 * outputs) * request.vector_number_bytes() /
                           (efficiency * memory_bytes_per_second(gpu));
    double longest = entries / outputs;
    for (const Batch& batch : request.batches()) {
      longest = std::max<double>(longest, std::max(batch.rows, batch.columns));
    }
    return launch_seconds + std::max(reading, std::ceil(longest / 8) * load_seconds);
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    return make_gpu_plan(request,
                         [memory = memory_of(settings)](const Request& kept, Direction direction) {
                           return make_by_output_pass(kept, direction, memory);
                         });
  }
};

}  // namespace

std::unique_ptr<Pass> make_by_output_pass(const Request& request, Direction direction,
                                          Memory memory) {
  return std::make_unique<ByOutputPass>(request, direction, memory);
}

const Variant* by_output_variant() {
  static const ByOutput variant;
  return &variant;
}

}  // namespace cometune::kernels::cuda
