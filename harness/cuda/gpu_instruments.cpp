#include <cuda_runtime_api.h>

#include <bit>

#include "cometune/base/cuda/check.hpp"
#include "cometune/harness/cuda/gpu_ceilings.hpp"
#include "cometune/harness/cuda/launches.hpp"
#include "cometune/harness/cuda/nvml.hpp"
#include "cometune/harness/instruments.hpp"

namespace cometune::harness {
namespace {

using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  return {event, cudaEventDestroy};
}

class GpuInstruments final : public Instruments {
 public:
  explicit GpuInstruments(Device& device) : device_(device), nvml_(device.info().index) {}

  double time(const std::function<void()>& work) override {
    check(cudaEventRecord(start_.get()), "starting the clock");
    work();
    check(cudaEventRecord(stop_.get()), "stopping the clock");
    device_.synchronize();
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading the clock");
    return 1e-3 * milliseconds;
  }

  void flush_cache() override {
    // Reading leaves no dirty lines for the timed kernel to write back.
    const std::size_t bytes = std::bit_ceil(4 * device_.info().cache_bytes);
    if (!scratch_) {
      scratch_ = device_.allocate(bytes);
      device_.fill(scratch_.get(), 0, bytes);
    }
    cuda::read_memory(scratch_.get(), bytes);
  }

  Ceilings measure_ceilings() override { return cuda::measure_gpu_ceilings(device_, *this); }

  Readings read_sensors() override { return nvml_.read(); }

  double measure_energy(const std::function<void()>& work) override {
    return nvml_.measure_energy(work);
  }

 private:
  Device& device_;
  cuda::Nvml nvml_;
  Event start_ = make_event();
  Event stop_ = make_event();
  Buffer scratch_{nullptr, nullptr};
};

}  // namespace

std::unique_ptr<Instruments> make_gpu_instruments(Device& device) {
  return std::make_unique<GpuInstruments>(device);
}

std::string gpu_driver_release(int gpu) {
  return cuda::Nvml(gpu).driver_release();
}

}  // namespace cometune::harness
