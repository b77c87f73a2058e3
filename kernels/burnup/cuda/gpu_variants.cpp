#include <algorithm>

#include "cometune/kernels/burnup/cuda/launches.hpp"
#include "cometune/kernels/burnup/variant.hpp"
#include "cometune/kernels/cuda/gpu_settings.hpp"
#include "cometune/kernels/cuda/rates.hpp"
#include "cometune/kernels/cuda/workspace.hpp"

namespace cometune::kernels::burnup {
namespace {

std::int64_t threads_of(const Request& request, const Settings& settings) {
  return std::min(request.matrices().regions,
                  request.device().info().units * settings.at("in_flight"));
}

template <class Solver>
class RegionPlan final : public Plan {
 public:
  template <class Tables>
  RegionPlan(const Request& request, const Settings& settings, const Tables& tables)
      : request_(request),
        workspace_(request.device(), memory_of(settings)),
        solver_(tables.solver([this](const auto& items) { return workspace_.copy_of(items); })) {
    launch_.threads = static_cast<int>(settings.at("threads"));
    launch_.blocks = static_cast<int>((threads_of(request, settings) - 1) / launch_.threads + 1);
    launch_.room =
        workspace_.uninitialised<Complex<double>>(tables.room() * launch_.blocks * launch_.threads);
    // The caller's stream need not wait for the default one, which carried the tables.
    request.device().synchronize();
  }

  void apply(const double* values, const double* start, double* end, Stream stream) override {
    launch_steps(solver_, {values, start, end, request_.matrices().regions}, launch_,
                 static_cast<cudaStream_t>(stream));
  }

  std::size_t bytes() const override { return workspace_.bytes(); }

 private:
  Request request_;
  cuda::Workspace workspace_;
  Solver solver_;
  Launch launch_;
};

/// A thread for each region, as in Lee et al. (2020).
class RegionVariant : public Variant {
 public:
  std::vector<Knob> knobs(const Request& /*request*/) const override {
    return {{"threads", "threads in a block", {32, 64, 128}},
            {"in_flight", "regions that a multiprocessor works on at once", {256, 512, 768, 1024}},
            cuda::memory_knob()};
  }

  Settings default_settings(const Request& /*request*/) const override {
    return {{"threads", 64}, {"in_flight", 1024}, {"memory", 0}};
  }

 protected:
  /// For one pass over the matrix in each solve. A thread waits for memory at each step, so few
  /// regions take as long as many, until the bandwidth is used up.
  static double seconds_of_passes(const Request& request, const Settings& settings) {
    constexpr double seconds_per_flop = 4e-8;
    constexpr double bytes_per_flop = 5;
    const double flops = request.work().flops;
    return std::max(
        seconds_per_flop * flops / threads_of(request, settings),
        bytes_per_flop * flops / cuda::memory_bytes_per_second(request.device().info()));
  }
};

class GpuLu final : public RegionVariant {
 public:
  VariantInfo info() const override {
    return {.name = "sparse-lu",
            .device = DeviceKind::cuda,
            .summary = "One symbolic LU for all regions, and a thread for each"};
  }

  double predicted_seconds(const Request& request, const Settings& settings) const override {
    return seconds_of_passes(request, settings);
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    return std::make_unique<RegionPlan<SparseLu>>(request, settings, request.elimination());
  }
};

class GpuBicgstab final : public RegionVariant {
 public:
  VariantInfo info() const override {
    return {.name = "bicgstab",
            .device = DeviceKind::cuda,
            .summary = "The paper's BiCGSTAB with Jacobi, and a thread for each region"};
  }

  /// Nothing shows beforehand that it converges.
  bool is_trusted(const Task& /*task*/) const override { return false; }

  double predicted_seconds(const Request& request, const Settings& settings) const override {
    return products_per_solve * seconds_of_passes(request, settings);
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    return std::make_unique<RegionPlan<JacobiBicgstab>>(request, settings,
                                                        IterativeSolve{request.matrices().pattern});
  }
};

}  // namespace

std::vector<const Variant*> gpu_variants() {
  static const GpuLu lu;
  static const GpuBicgstab bicgstab;
  return {&lu, &bicgstab, cublas_variant()};
}

}  // namespace cometune::kernels::burnup
