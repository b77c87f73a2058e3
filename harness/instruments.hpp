#pragma once

#include <functional>
#include <memory>
#include <string>

#include "cometune/base/device.hpp"
#include "cometune/harness/measurement.hpp"

namespace cometune::harness {

/// The clock and the meters of a device.
class Instruments {
 public:
  virtual ~Instruments() = default;

  /// The seconds that the device takes over what `work` queues on the default stream.
  virtual double time(const std::function<void()>& work) = 0;

  /// Pushes everything out of the last-level cache.
  virtual void flush_cache() = 0;

  virtual Ceilings measure_ceilings() = 0;

  /// The clocks and throttling at this moment, where the device tells them.
  virtual Readings read_sensors() = 0;

  /// The joules that one call of `work` takes, averaged over many; NaN where there is no meter.
  virtual double measure_energy(const std::function<void()>& work) = 0;
};

/// The device must outlive its instruments.
std::unique_ptr<Instruments> make_instruments(Device& device);
std::unique_ptr<Instruments> make_cpu_instruments(Device& device);
std::unique_ptr<Instruments> make_gpu_instruments(Device& device);

/// Such as "580.65.06"; empty where NVML will not tell.
std::string gpu_driver_release(int gpu);

}  // namespace cometune::harness
