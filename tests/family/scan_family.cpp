#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <thread>

#include "cometune/kernels/family/registry.hpp"
#include "targets.hpp"

namespace cometune::testing {
namespace {

// A family that has nothing to do with matrices: the running sums of N floats, on the CPU. Its
// target is N.

using kernels::Settings;
using kernels::Task;

struct ScanRequest : Task {
  explicit ScanRequest(const Task& task) : Task(task) {}
  std::size_t count() const { return static_cast<std::size_t>(work().flops); }
};

using ScanPlan = std::function<void(const std::vector<float>& x, std::vector<float>& y)>;

/// Its knob `pause` wastes milliseconds, and rounding its terms misses the class.
class Scan final : public kernels::VariantOf<ScanRequest, ScanPlan> {
 public:
  explicit Scan(kernels::VariantInfo info) : info_(std::move(info)) {}

  kernels::VariantInfo info() const override { return info_; }

  std::vector<kernels::Knob> knobs(const ScanRequest& /*request*/) const override {
    if (info_.baseline) {
      return {};
    }
    return {{"pause", "Milliseconds", {0, 15}},
            {"sums", "Their type", {0, 1}, {"double", "rounded"}}};
  }

  Settings default_settings(const ScanRequest& /*request*/) const override {
    return info_.baseline ? Settings() : Settings{{"pause", 15}, {"sums", 0}};
  }

  std::string objection(const ScanRequest& request, const Settings& /*settings*/) const override {
    return request.accuracy() == kernels::Accuracy::fp64 ? "it works on floats" : "";
  }

  double predicted_seconds(const ScanRequest& /*request*/,
                           const Settings& /*settings*/) const override {
    return 1e-3;
  }

  std::unique_ptr<ScanPlan> make_plan(const ScanRequest& /*request*/,
                                      const Settings& settings) const override {
    const auto pause = std::chrono::milliseconds(info_.baseline ? 30 : settings.at("pause"));
    const bool rounds = !info_.baseline && settings.at("sums") == 1;
    return std::make_unique<ScanPlan>([=](const std::vector<float>& x, std::vector<float>& y) {
      std::this_thread::sleep_for(pause);
      double sum = 0;
      for (std::size_t index = 0; index < x.size(); ++index) {
        sum += rounds ? std::round(x[index]) : x[index];
        y[index] = static_cast<float>(sum);
      }
    });
  }

 private:
  kernels::VariantInfo info_;
};

/// Its inputs are the differences of known sums.
class ScanTrial final : public kernels::Trial {
 public:
  ScanTrial(ScanRequest request, std::uint64_t seed)
      : request_(std::move(request)), y_(request_.count()) {
    std::mt19937_64 random(seed);
    double sum = 0;
    while (x_.size() < y_.size()) {
      x_.push_back(static_cast<float>(1 + random() % 8) / 4);
      sums_.push_back(sum += x_.back());
    }
  }

  std::vector<Case> cases() const override { return {{"on quarters"}}; }
  void load(int /*index*/, Memory /*memory*/) override {}
  void poison_output() override { std::ranges::fill(y_, HUGE_VALF); }
  void distrust() override {}

  std::unique_ptr<kernels::TrialPlan> make_plan(const kernels::Candidate& candidate) override {
    require_runnable(request_, candidate);
    const auto& variant = dynamic_cast<const Scan&>(*candidate.variant);
    return std::make_unique<Bound>(*this, *variant.make_plan(request_, candidate.settings));
  }

  kernels::Deviation check() override {
    double error = 0;
    for (std::size_t index = 0; index < y_.size(); ++index) {
      error = std::max(error, std::fabs(y_[index] / sums_[index] - 1));
    }
    return {error};
  }

 private:
  struct Bound final : kernels::TrialPlan {
    Bound(ScanTrial& owner, ScanPlan made) : trial(owner), plan(std::move(made)) {}
    void update() override {}
    void apply() override { plan(trial.x_, trial.y_); }
    std::size_t bytes() const override { return 0; }

    ScanTrial& trial;
    ScanPlan plan;
  };

  ScanRequest request_;
  std::vector<float> x_;
  std::vector<float> y_;
  std::vector<double> sums_;
};

class ScanFamily final : public kernels::Family {
 public:
  std::string name() const override { return "scan"; }

  Task read(const std::string& target, std::shared_ptr<Device> device,
            kernels::Accuracy accuracy) const override {
    auto work = std::make_shared<kernels::Work>();
    work->name = target;
    work->flops = std::stod(target);
    return {*this, work, device, accuracy};
  }

  std::string encode(const Task& task) const override { return task.work().name; }

  Task decode(std::string_view bytes, std::shared_ptr<Device> device,
              kernels::Accuracy accuracy) const override {
    return read(std::string(bytes), device, accuracy);
  }

  kernels::Shape shape(const Task& task) const override {
    return {task.work().name, {{"count", std::log2(task.work().flops)}}};
  }

  kernels::Demand demand(const Task& task) const override {
    const double count = task.work().flops;
    return {.flops = count,
            .effective_bytes = 8 * count,
            .read_bytes = 4 * count,
            .least_bytes = 8 * count};
  }

  std::unique_ptr<kernels::Trial> make_trial(const Task& task, std::uint64_t seed) const override {
    return std::make_unique<ScanTrial>(ScanRequest(task), seed);
  }
};

const ScanFamily family;
const Scan ours({.name = "scan"});
const Scan baseline({.name = "slow-scan", .baseline = true});

[[maybe_unused]] const bool is_added = [] {
  cli::registry().add(family, ours);
  cli::registry().add(family, baseline);
  return true;
}();

}  // namespace

}  // namespace cometune::testing
