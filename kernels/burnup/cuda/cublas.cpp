// The GPU's baseline: cuBLAS' batched dense LU, on a part of the regions at a time.
#include <algorithm>
#include <cmath>

#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/burnup/cuda/launches.hpp"
#include "cometune/kernels/burnup/variant.hpp"
#include "cometune/kernels/cuda/baselines/cublas_calls.hpp"
#include "cometune/kernels/cuda/gpu_settings.hpp"
#include "cometune/kernels/cuda/workspace.hpp"

namespace cometune::kernels::burnup {
namespace {

constexpr double most_dense_bytes = 2e9;

class DensePlan final : public Plan {
 public:
  DensePlan(const Request& request, const Settings& settings)
      : request_(request), workspace_(request.device(), memory_of(settings)) {
    const spmv::Pattern& pattern = request.matrices().pattern;
    const std::size_t size = pattern.rows();
    at_once_ = static_cast<int>(
        std::clamp<double>(most_dense_bytes / (16.0 * size * size), 1, request.matrices().regions));
    systems_ = {.nuclides = pattern.rows(),
                .starts = workspace_.copy_of(pattern.starts),
                .columns = workspace_.copy_of(pattern.indices),
                .matrices = workspace_.uninitialised<Complex<double>>(at_once_ * size * size),
                .vectors = workspace_.uninitialised<Complex<double>>(at_once_ * size)};
    matrices_ = addresses(systems_.matrices, size * size);
    vectors_ = addresses(systems_.vectors, size);
    outcomes_ = workspace_.uninitialised<int>(at_once_);
    request.device().synchronize();
  }

  void apply(const double* values, const double* start, double* end, Stream queue) override {
    const auto stream = static_cast<cudaStream_t>(queue);
    const Operands operands{values, start, end, request_.matrices().regions};
    check(cudaMemcpyAsync(end, start, systems_.nuclides * operands.regions * sizeof(double),
                          cudaMemcpyDefault, stream),
          "copying the densities");
    const Poles poles;
    for (systems_.first = 0; systems_.first < operands.regions; systems_.first += at_once_) {
      systems_.count =
          static_cast<int>(std::min<std::int64_t>(at_once_, operands.regions - systems_.first));
      for (const Pole& pole : poles.all) {
        solve(operands, pole.theta, stream);
        const bool is_last = &pole == std::end(poles.all) - 1;
        launch_adding(systems_, operands, pole.alpha, is_last ? Poles::limit : 1, stream);
      }
    }
  }

  std::size_t bytes() const override { return workspace_.bytes(); }

 private:
  cuDoubleComplex** addresses(Complex<double>* first, std::size_t stride) {
    std::vector<cuDoubleComplex*> all(at_once_);
    for (int index = 0; index < at_once_; ++index) {
      all[index] = reinterpret_cast<cuDoubleComplex*>(first + index * stride);
    }
    return workspace_.copy_of(all);
  }

  void solve(const Operands& operands, Complex<double> theta, cudaStream_t stream) {
    const int size = systems_.nuclides;
    check(cudaMemsetAsync(systems_.matrices, 0,
                          sizeof(Complex<double>) * systems_.count * size * size, stream),
          "clearing the matrices");
    launch_filling(systems_, operands, theta, stream);
    calls_.run(stream);
  }

  /// Without pivoting, which is needless and would cost the rare nuclides their digits.
  cublasStatus_t factor_and_solve(cublasHandle_t handle) const {
    const int size = systems_.nuclides;
    const cublasStatus_t status = COMETUNE_CUBLAS(cublasZgetrfBatched)(
        handle, size, matrices_, size, nullptr, outcomes_, systems_.count);
    int outcome = 0;
    return status != CUBLAS_STATUS_SUCCESS ? status
                                           : COMETUNE_CUBLAS(cublasZgetrsBatched)(
                                                 handle, CUBLAS_OP_N, size, 1, matrices_, size,
                                                 nullptr, vectors_, size, &outcome, systems_.count);
  }

  Request request_;
  cuda::Workspace workspace_;
  cuda::CublasCalls calls_{
      {std::bind_front(&DensePlan::factor_and_solve, this)}, 1, false, workspace_};
  int at_once_ = 0;
  DenseSystems systems_;
  cuDoubleComplex** matrices_ = nullptr;
  cuDoubleComplex** vectors_ = nullptr;
  int* outcomes_ = nullptr;
};

class CublasLu final : public Variant {
 public:
  VariantInfo info() const override {
    return {.name = "cublas-lu",
            .device = DeviceKind::cuda,
            .baseline = true,
            .summary = "cuBLAS' batched dense LU, getrfBatched and getrsBatched"};
  }

  std::vector<Knob> knobs(const Request& /*request*/) const override {
    return {cuda::memory_knob()};
  }

  Settings default_settings(const Request& /*request*/) const override { return {{"memory", 0}}; }

  double predicted_seconds(const Request& request, const Settings& /*settings*/) const override {
    const Matrices& matrices = request.matrices();
    const double flops = Poles::count * 8.0 / 3 * std::pow(matrices.nuclides(), 3);
    const double units = request.device().info().units;
    return flops * std::max<double>(matrices.regions, units) / (1e10 * units);
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    return std::make_unique<DensePlan>(request, settings);
  }
};

}  // namespace

const Variant* cublas_variant() {
  static const CublasLu variant;
  return &variant;
}

}  // namespace cometune::kernels::burnup
