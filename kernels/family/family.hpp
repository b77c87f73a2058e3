#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "cometune/kernels/family/trial.hpp"

namespace cometune::kernels {

/// What decides which kernel is fastest on a piece of work. Profiles are found by it.
struct Shape {
  std::string digest;  ///< of all that matters, the applications per update among it
  /// Coarse figures on a scale of doublings, for finding a neighbour.
  std::map<std::string, double> features;
};

/// What one application asks of a device, whatever the kernel.
struct Demand {
  double flops = 0;
  double effective_bytes = 0;  ///< as if each product read its matrix anew: the thesis' eq. 4.2.3
  double matrix_bytes = 0;     ///< each matrix that is used, once
  double read_bytes = 0;       ///< those and the parts of x that are used
  double least_bytes = 0;      ///< those and y
};

/// A kind of work. The harness, the tuner, the profiles and the reports know of no more than this.
class Family {
 public:
  virtual ~Family() = default;

  virtual std::string name() const = 0;

  /// Reads what a user names, such as a file. Throws InputError.
  virtual Task read(const std::string& target, std::shared_ptr<Device> device,
                    Accuracy accuracy) const = 0;

  /// These two carry a task's work to another process of the same build.
  virtual std::string encode(const Task& task) const = 0;
  virtual Task decode(std::string_view bytes, std::shared_ptr<Device> device,
                      Accuracy accuracy) const = 0;

  virtual Shape shape(const Task& task) const = 0;
  virtual Demand demand(const Task& task) const = 0;

  /// Throws OutOfMemory if the data do not fit.
  virtual std::unique_ptr<Trial> make_trial(const Task& task, std::uint64_t seed) const = 0;

  /// Why the baselines are not at their best on this device; empty if they are.
  virtual std::string baseline_handicap(const DeviceInfo& /*device*/) const { return {}; }
};

}  // namespace cometune::kernels
