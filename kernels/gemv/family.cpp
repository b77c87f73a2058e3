#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "cometune/base/error.hpp"
#include "cometune/base/message.hpp"
#include "cometune/kernels/builtin_workloads.hpp"
#include "cometune/kernels/cpu/openblas_core.hpp"
#include "cometune/kernels/gemv/batch_data.hpp"
#include "cometune/kernels/gemv/shape.hpp"
#include "cometune/kernels/gemv/trial_data.hpp"
#include "cometune/kernels/workload_file.hpp"

namespace cometune::kernels {
namespace {

struct GemvCase {
  const char* when;
  DataKind kind;
  bool every_output = false;
  bool with_scalars = false;
};

constexpr std::array gemv_cases{
    GemvCase{"on positive data", DataKind::positive},
    GemvCase{"on signed data", DataKind::mixed_signs},
    GemvCase{"on scaled data", DataKind::scaled},
    GemvCase{"on signed data", DataKind::mixed_signs, true},
    GemvCase{"with alpha and beta", DataKind::mixed_signs, true, true},
};

/// Checks a plan's products against an FP64 reference.
template <class Data>
class GemvTrial final : public Trial {
 public:
  GemvTrial(const Request& request, std::uint64_t seed) : request_(request), data_(request, seed) {}

  std::vector<Case> cases() const override {
    std::vector<Case> all;
    all.reserve(gemv_cases.size());
    for (const GemvCase& one : gemv_cases) {
      all.push_back({one.when, one.every_output});
    }
    return all;
  }

  void load(int index, Memory memory) override {
    const GemvCase& loaded = gemv_cases.at(index);
    data_.load(loaded.kind, memory, loaded.every_output);
    with_scalars_ = loaded.with_scalars;
  }

  std::unique_ptr<TrialPlan> make_plan(const Candidate& candidate) override {
    return std::make_unique<BoundPlan>(*this, kernels::make_plan(request_, candidate));
  }

  void poison_output() override { data_.poison_output(); }

  Deviation check() override {
    if (!data_.margins_are_intact()) {
      throw Failure("it wrote outside y");
    }
    return data_.check(with_scalars_ ? 0.25 : 1);
  }

  void distrust() override { data_.distrust(); }

 private:
  struct BoundPlan final : TrialPlan {
    BoundPlan(GemvTrial& owner, std::unique_ptr<Plan> made) : trial(owner), plan(std::move(made)) {}

    void update() override { plan->update_matrices(trial.data_.matrices()); }

    void apply() override {
      plan->apply(trial.data_.x(), trial.data_.y());
      if (trial.with_scalars_) {
        // y holds the result, so these must quadruple it. Merely adding to y would double it.
        plan->apply(trial.data_.x(), trial.data_.y(), {.alpha = 3.5, .beta = 0.5});
      }
    }

    std::size_t bytes() const override { return plan->bytes(); }

    GemvTrial& trial;
    std::unique_ptr<Plan> plan;
  };

  Request request_;
  Data data_;
  bool with_scalars_ = false;
};

class GemvFamily final : public Family {
 public:
  std::string name() const override { return "gemv"; }

  Task read(const std::string& target, std::shared_ptr<Device> device,
            Accuracy accuracy) const override {
    const std::vector<std::string> builtin = builtin_workload_names();
    if (std::ranges::count(builtin, target) > 0) {
      return Request(builtin_workload(target), device, accuracy);
    }
    if (std::error_code unreadable; std::filesystem::exists(target, unreadable)) {
      return Request(read_workload(target, Batches::kept), device, accuracy);
    }
    throw InputError(fmt::format("'{}' is neither a file nor a built-in workload ({})", target,
                                 fmt::join(builtin, ", ")));
  }

  std::string encode(const Task& task) const override { return pack(Request(task).given()); }

  Task decode(std::string_view bytes, std::shared_ptr<Device> device,
              Accuracy accuracy) const override {
    Workload workload;
    unpack(bytes, workload);
    return Request(std::move(workload), device, accuracy);
  }

  Shape shape(const Task& task) const override { return shape_of(Request(task)); }

  Demand demand(const Task& task) const override { return demand_of(Request(task)); }

  std::unique_ptr<Trial> make_trial(const Task& task, std::uint64_t seed) const override {
    const Request request(task);
    if (request.batches().empty()) {
      return std::make_unique<GemvTrial<TrialData>>(request, seed);
    }
    return std::make_unique<GemvTrial<BatchData>>(request, seed);
  }

  std::string baseline_handicap(const DeviceInfo& device) const override {
    return cpu::blas_handicap(device);
  }
};

}  // namespace

const Family& gemv_family() {
  static const GemvFamily family;
  return family;
}

}  // namespace cometune::kernels
