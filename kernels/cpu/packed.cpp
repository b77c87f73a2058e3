#include <algorithm>

#include "cometune/kernels/cpu/packed_stage.hpp"
#include "cometune/kernels/cpu/variants.hpp"

namespace cometune::kernels::cpu {
namespace {

std::int64_t widest() {
  return static_cast<std::int64_t>(widest_instruction_set());
}

class Packed final : public ListVariant {
 public:
  VariantInfo info() const override {
    return {"cpu-packed", DeviceKind::cpu, false, 1,
            "register tiles on packed matrices, streaming those that have few vectors"};
  }

  std::vector<Knob> knobs(const Request& request) const override {
    return {threads_knob(request),
            instructions_knob(),
            {"pack", "keep a packed copy of the matrices", {0, 1}, {"no", "yes"}},
            {"stream", "read in place the matrices with at most this many vectors", {0, 1, 4, 8}},
            {"rows", "most rows in a task", {256, 512, 1536}},
            {"vectors", "most vectors in a task", {72, 144, 288}},
            {"depth", "most columns summed in registers", {128, 192, 256}}};
  }

  Settings default_settings(const Request& request) const override {
    return {{"threads", request.device().info().units},
            {"instructions", widest()},
            {"pack", request.workload().applications_per_update == 1 ? 0 : 1},
            {"stream", 4},
            {"rows", 1536},
            {"vectors", 144},
            {"depth", 192}};
  }

  std::string objection(const Request& request, const Settings& settings) const override {
    return first_objection({list_objection(request), instructions_objection(settings),
                            threads_objection(settings), range_objection(settings, "pack", 0, 1),
                            range_objection(settings, "stream", 0, 64),
                            range_objection(settings, "rows", 32, 16'384),
                            range_objection(settings, "vectors", 12, 4096),
                            range_objection(settings, "depth", 64, deepest_chunk)});
  }

  double predicted_seconds(const Request& request, const Settings& settings) const override {
    const Ceilings ceilings = estimate_ceilings(request, settings);
    const double narrowing = 1 << (widest() - settings.at("instructions"));
    const double entry_seconds = matrix_pass_seconds(request, ceilings) /
                                 std::max<double>(request.workload().matrices_size, 1);
    double seconds = 0;
    for (const Round& round : request.schedule(request.direction(), Fuse::maps).rounds) {
      for (const Group& group : round) {
        const double entries = static_cast<double>(group.rows()) * group.columns();
        // A row or a column costs this much, however short it is.
        const double stepping =
            2e-9 * (1.0 * group.rows() + group.columns()) / settings.at("threads");
        const double reading = std::max(entries * entry_seconds, stepping);
        const double arithmetic =
            2 * entries * group.instances * narrowing / (0.9 * ceilings.flops_per_second);
        const double passes = divide_up(group.instances, settings.at("vectors"));
        // To set up a task, and to gather and scatter a vector.
        seconds += (70e-9 + 10e-9 * group.instances) / settings.at("threads");
        if (group.instances <= settings.at("stream")) {
          seconds += std::max(reading, 2 * arithmetic);
        } else if (settings.at("pack") == 1) {
          seconds += std::max(reading * passes, arithmetic) + share_of_update(request, 2 * reading);
        } else {
          seconds += reading * passes + arithmetic;
        }
      }
    }
    return seconds;
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    return make_staged_plan<PackedStage>(request, Fuse::maps, settings);
  }
};

}  // namespace

const Variant* packed() {
  static const Packed variant;
  return &variant;
}

}  // namespace cometune::kernels::cpu
