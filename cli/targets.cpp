#include "targets.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>

#include "cometune/kernels/builtin_workloads.hpp"
#include "cometune/kernels/error.hpp"
#include "cometune/kernels/workload_file.hpp"
#include "cometune/solver/core/core_solver.hpp"
#include "problem_options.hpp"

namespace cometune::cli {
namespace {

bool names_problem_file(const std::filesystem::path& path) {
  const std::string extension = path.extension().string();
  return strcasecmp(extension.c_str(), ".yaml") == 0 || strcasecmp(extension.c_str(), ".yml") == 0;
}

}  // namespace

void TargetOptions::declare(Arguments& arguments) {
  arguments.choice("--accuracy", {"fp64", "fp32", "fast"}, accuracies,
                   "The accuracy class, or several (default: fp32, and fp64 for a problem file)");
  arguments.option("--space", "N", space, "For a problem file: the order in space");
  arguments.option("--angle", "N", angle, "For a problem file: the order in angle");
}

Target read_target(const std::string& name, const TargetOptions& options) {
  if (names_problem_file(name)) {
    const model::Problem problem = ProblemOptions{name, options.space, options.angle}.read();
    return {core::sweep_workloads(problem, core::SolveSettings().method), kernels::Accuracy::fp64};
  }
  if (options.space || options.angle) {
    throw InputError(
        fmt::format("--space and --angle are for problem files, and {} is none", name));
  }
  const std::vector<std::string> builtin = kernels::builtin_workload_names();
  if (std::ranges::count(builtin, name) > 0) {
    return {{kernels::builtin_workload(name)}};
  }
  if (std::error_code unreadable; std::filesystem::exists(name, unreadable)) {
    return {{kernels::read_workload(name)}};
  }
  throw InputError(fmt::format("'{}' is neither a file nor a built-in workload ({})", name,
                               fmt::join(builtin, ", ")));
}

std::vector<kernels::Request> requests_for(const std::string& name, const TargetOptions& options,
                                           const std::shared_ptr<kernels::Device>& device) {
  const Target target = read_target(name, options);
  std::vector<kernels::Request> requests;
  for (const kernels::Workload& workload : target.workloads) {
    if (options.accuracies.empty()) {
      requests.emplace_back(workload, device, target.accuracy);
    }
    for (const std::string& accuracy : options.accuracies) {
      requests.emplace_back(workload, device, kernels::parse_accuracy(accuracy));
    }
  }
  return requests;
}

}  // namespace cometune::cli
