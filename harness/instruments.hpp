#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cometune/harness/measurement.hpp"
#include "cometune/harness/random_data.hpp"
#include "cometune/harness/tally.hpp"
#include "cometune/kernels/accuracy.hpp"
#include "cometune/kernels/device.hpp"
#include "cometune/kernels/schedule.hpp"

namespace cometune::harness {

/// What the harness needs of a device. Pointers are to that device's memory, and the data never
/// leave it.
class Instruments {
 public:
  virtual ~Instruments() = default;

  virtual void generate(kernels::Precision precision, void* buffer,
                        const std::vector<Patch>& patches, Recipe recipe) = 0;

  /// Sets `y` to the operator's result in FP64, by a route that no variant shares. Outside the
  /// `wanted` vectors it may be zero instead.
  virtual void compute_reference(const kernels::Workload& workload, kernels::Precision precision,
                                 const void* matrices, const void* x,
                                 const std::vector<kernels::Range>& wanted, Exact* y) = 0;

  /// How many flops of a workload the reference gets through while a user hardly waits.
  virtual double affordable_flops() const = 0;

  /// Compares `factor` · y with the reference, vector by vector.
  virtual std::vector<Tally> compare(kernels::Precision precision, const void* y, double factor,
                                     const Exact* reference,
                                     const std::vector<kernels::Range>& vectors) = 0;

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
std::unique_ptr<Instruments> make_instruments(kernels::Device& device);
std::unique_ptr<Instruments> make_cpu_instruments(kernels::Device& device);
std::unique_ptr<Instruments> make_gpu_instruments(kernels::Device& device);

/// Such as "580.65.06"; empty where NVML will not tell.
std::string gpu_driver_release(int gpu);

}  // namespace cometune::harness
