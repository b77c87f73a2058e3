#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "cometune/kernels/variant.hpp"

namespace cometune::cli {

/// What a TARGET on the command line stands for.
struct Target {
  std::vector<kernels::Workload> workloads;              ///< the one that matters most comes first
  kernels::Accuracy accuracy = kernels::Accuracy::fp32;  ///< unless --accuracy says otherwise
};

/// The options that say how a TARGET is read.
struct TargetOptions {
  std::vector<std::string> accuracies;
  std::optional<int> space;  ///< for a problem file
  std::optional<int> angle;  ///< for a problem file

  void declare(Arguments& arguments);
};

/// Reads a built-in workload's name, a workload file or a problem file. Throws InputError.
Target read_target(const std::string& name, const TargetOptions& options);

/// Each workload of the target in each accuracy class that was asked for.
std::vector<kernels::Request> requests_for(const std::string& name, const TargetOptions& options,
                                           const std::shared_ptr<kernels::Device>& device);

}  // namespace cometune::cli
