#include "cometune/harness/cuda/nvml.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <array>

#include "cometune/base/cuda/check.hpp"
#include "cometune/base/stopwatch.hpp"

namespace cometune::harness::cuda {
namespace {

// Values of nvmlClockType_t.
constexpr int multiprocessor_clock = 1;
constexpr int memory_clock = 2;

}  // namespace

template <class... Arguments>
bool Nvml::call(const char* name, Arguments... arguments) const {
  void* function = library_ == nullptr ? nullptr : dlsym(library_, name);
  return function != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

Nvml::Nvml(int gpu) : library_(dlopen("libnvidia-ml.so.1", RTLD_LAZY)) {
  // CUDA and NVML number the GPUs differently, and agree on where they sit.
  std::array<char, 32> address{};
  check(cudaDeviceGetPCIBusId(address.data(), address.size(), gpu), "locating the GPU");
  if (!call("nvmlInit_v2") || !call("nvmlDeviceGetHandleByPciBusId_v2", address.data(), &device_)) {
    library_ = nullptr;
  }
}

Readings Nvml::read() const {
  const auto hertz = [&](int clock) {
    unsigned int megahertz = 0;
    return call("nvmlDeviceGetClockInfo", device_, clock, &megahertz) ? 1e6 * megahertz
                                                                      : not_measured;
  };
  unsigned long long reasons = 0;
  if (!call("nvmlDeviceGetCurrentClocksEventReasons", device_, &reasons)) {
    call("nvmlDeviceGetCurrentClocksThrottleReasons", device_, &reasons);
  }
  return {hertz(multiprocessor_clock), hertz(memory_clock), reasons};
}

std::string Nvml::driver_release() const {
  std::array<char, 80> text{};
  call("nvmlSystemGetDriverVersion", text.data(), static_cast<unsigned>(text.size()));
  return text.data();
}

double Nvml::measure_energy(const std::function<void()>& work) const {
  constexpr double least_seconds = 0.18;  // just under two ticks
  constexpr double patience_seconds = 2;
  unsigned long long millijoules = 0;
  const auto read_meter = [&] {
    return call("nvmlDeviceGetTotalEnergyConsumption", device_, &millijoules);
  };
  // The meter ticks only some ten times a second, so the count runs from one tick to another.
  const auto work_until_tick = [&](double seconds) {
    const Stopwatch stopwatch;
    for (int calls = 1;; ++calls) {
      const unsigned long long before = millijoules;
      work();
      if (!read_meter() || (millijoules == before && stopwatch.seconds() > patience_seconds)) {
        return 0;
      }
      if (millijoules != before && stopwatch.seconds() >= seconds) {
        return calls;
      }
    }
  };
  if (!read_meter() || work_until_tick(0) == 0) {
    return not_measured;
  }
  const unsigned long long start = millijoules;
  const int calls = work_until_tick(least_seconds);
  return calls == 0 ? not_measured : 1e-3 * static_cast<double>(millijoules - start) / calls;
}

}  // namespace cometune::harness::cuda
