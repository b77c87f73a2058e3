#include "faulty_variant.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <thread>

#include "cometune/base/error.hpp"
#include "cometune/kernels/builtin_workloads.hpp"
#include "cometune/kernels/family/registry.hpp"

namespace cometune::testing {
namespace {

using kernels::Request;
using kernels::Settings;

const std::vector<std::string> faults{
    "none",         "crash",           "hang",           "memory",    "throw",    "wild-pointer",
    "unwritten",    "biased",          "loses-signs",    "saturates", "overruns", "spoils-input",
    "ignores-beta", "ignores-updates", "adds-to-output", "only-adds"};

class FaultyPlan final : public kernels::Plan {
 public:
  FaultyPlan(const Request& request, const Settings& settings)
      : request_(request),
        fault_(faults.at(settings.at("fault"))),
        delay_(settings.at("delay")),
        inner_(kernels::make_plan(request, kernels::default_candidate(request))) {
    if (fault_ == "memory") {
      throw OutOfMemory("planted: no memory");
    }
  }

  void update_matrices(const void* matrices, Stream stream) override {
    if (fault_ != "ignores-updates") {
      inner_->update_matrices(matrices, stream);
    } else if (!copy_) {
      const std::size_t bytes = sizeof(float) * request_.workload().matrices_size;
      copy_ = request_.device().allocate(bytes);
      request_.device().copy(copy_.get(), matrices, bytes);
      inner_->update_matrices(copy_.get(), stream);
    }
  }

  void apply(const void* x, void* y, kernels::Scalars scalars, Stream stream) override {
    const std::int64_t size = request_.workload().y_size;
    std::this_thread::sleep_for(fault_ == "hang" ? std::chrono::seconds(60) : delay_);
    if (fault_ == "crash") {
      std::abort();
    }
    if (fault_ == "throw") {
      throw Failure("planted: refused");
    }
    if (fault_ == "wild-pointer") {
      // On a GPU this is an illegal address, after which the context is of no more use. A null
      // pointer would be stopped by UBSan before it could crash.
      x = reinterpret_cast<const void*>(256);  // NOLINT(performance-no-int-to-ptr)
    }
    scalars.beta = fault_ == "ignores-beta" ? 0 : fault_ == "adds-to-output" ? 1 : scalars.beta;
    if (fault_ == "only-adds" && scalars.beta != 0) {
      scalars = {1, 1};
    }
    float last = 0;
    request_.device().download(&last, static_cast<float*>(y) + size - 1, sizeof last);
    inner_->apply(x, y, scalars, stream);

    if (fault_ == "unwritten") {
      change(y, size - 1, 1, [last](float) { return last; });
    } else if (fault_ == "biased") {
      change(y, 0, size, [](float value) { return value * (1 - 2e-6F); });
    } else if (fault_ == "loses-signs" && has_negative(x)) {
      change(y, 0, size, [](float value) { return std::abs(value); });
    } else if (fault_ == "saturates") {
      change(y, 0, size, [](float value) { return std::clamp(value, -65504.0F, 65504.0F); });
    } else if (fault_ == "overruns") {
      change(y, size, 1, [](float) { return 0.0F; });
    } else if (fault_ == "spoils-input") {
      change(const_cast<void*>(x), 0, 1, [](float value) { return value + 1; });
    }
  }

  void apply_transposed(const void* y, void* x, kernels::Scalars scalars, Stream stream) override {
    inner_->apply_transposed(y, x, scalars, stream);
  }

  std::size_t bytes() const override { return inner_->bytes(); }

 private:
  bool has_negative(const void* x) const {
    std::vector<float> values(request_.workload().x_size);
    request_.device().download(values.data(), x, sizeof(float) * values.size());
    return std::ranges::min(values) < 0;
  }

  void change(void* buffer, std::int64_t first, std::int64_t count,
              const std::function<float(float)>& rule) const {
    std::vector<float> values(count);
    request_.device().download(values.data(), static_cast<float*>(buffer) + first, 4 * count);
    std::ranges::transform(values, values.begin(), rule);
    request_.device().upload(static_cast<float*>(buffer) + first, values.data(), 4 * count);
  }

  Request request_;
  std::string fault_;
  std::chrono::microseconds delay_;
  Buffer copy_{nullptr, nullptr};
  std::unique_ptr<kernels::Plan> inner_;
};

class FaultyVariant final : public kernels::Variant {
 public:
  explicit FaultyVariant(DeviceKind device) : device_(device) {}

  kernels::VariantInfo info() const override { return {"faulty", device_}; }

  std::vector<kernels::Knob> knobs(const Request& /*request*/) const override {
    return {{"fault", "what goes wrong", {0}, faults}, {"delay", "microseconds", {0}}};
  }

  Settings default_settings(const Request& /*request*/) const override {
    return {{"fault", 0}, {"delay", 0}};
  }

  std::string objection(const Request& /*request*/, const Settings& settings) const override {
    return settings.at("delay") < 0 ? "the delay is negative" : "";
  }

  double predicted_seconds(const Request& /*request*/, const Settings& settings) const override {
    // The faulty settings look the more promising.
    return settings.at("fault") == 0 ? 2e-5 : 1e-5;
  }

  std::unique_ptr<kernels::Plan> make_plan(const Request& request,
                                           const Settings& settings) const override {
    return std::make_unique<FaultyPlan>(request, settings);
  }

 private:
  DeviceKind device_;
};

}  // namespace

const kernels::Variant& faulty_variant(DeviceKind device) {
  static const FaultyVariant on_cpu(DeviceKind::cpu);
  static const FaultyVariant on_gpu(DeviceKind::cuda);
  return device == DeviceKind::cpu ? on_cpu : on_gpu;
}

kernels::Registry registry_with_faulty(DeviceKind device) {
  kernels::Registry registry = kernels::default_registry();
  registry.add(kernels::gemv_family(), faulty_variant(device));
  return registry;
}

kernels::Candidate faulty_candidate(const Request& request, const std::string& fault, int delay) {
  COMETUNE_ASSERT(std::ranges::count(faults, fault) == 1);
  return {&faulty_variant(request.device().info().kind),
          {{"fault", std::ranges::find(faults, fault) - faults.begin()}, {"delay", delay}}};
}

Request small_request(const std::string& device) {
  return {kernels::core_workload("small", {4, 20, {3, 9}}), open_device(device),
          kernels::Accuracy::fp32};
}

}  // namespace cometune::testing
