#pragma once

#include <functional>
#include <string>

#include "cometune/harness/measurement.hpp"

namespace cometune::harness::cuda {

/// One GPU's sensors. NVML comes with the driver, so it is loaded at run time, and what it will not
/// tell is left as not measured. Nothing here changes a setting.
class Nvml {
 public:
  explicit Nvml(int gpu);

  Readings read() const;
  std::string driver_release() const;

  /// See Instruments::measure_energy.
  double measure_energy(const std::function<void()>& work) const;

 private:
  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const;

  void* library_;
  void* device_ = nullptr;
};

}  // namespace cometune::harness::cuda
