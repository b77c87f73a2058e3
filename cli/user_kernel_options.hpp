#pragma once

#include <vector>

#include "arguments.hpp"
#include "cometune/base/context.hpp"
#include "cometune/base/outputs.hpp"
#include "cometune/kernels/family/kernel.hpp"

namespace cometune::cli {

/// --load.
class UserKernelOptions {
 public:
  void declare(Arguments& arguments);

  bool any() const { return !files_.empty(); }

  /// Adds those kernels and the registered ones to the program's registry.
  void load();

  /// Warns of each of those kernels that is for the other kind of device.
  void warn_of_unused(const DeviceInfo& device) const;

  /// Tells of each of the others that no profile chooses for any of a solve's tasks.
  void tell_of_unchosen(const std::vector<kernels::Task>& tasks, const Context& context) const;

 private:
  Paths files_;
  std::vector<const kernels::Kernel*> loaded_;
};

/// A command's inputs, with the files of the kernels that it has loaded.
Paths with_kernel_files(Paths inputs);

}  // namespace cometune::cli
