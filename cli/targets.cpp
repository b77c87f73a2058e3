#include "targets.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>

#include "cometune/kernels/builtin_workloads.hpp"
#include "cometune/kernels/error.hpp"
#include "cometune/kernels/workload_file.hpp"
#include "cometune/solver/core/workloads.hpp"
#include "cometune/solver/model/read_problem.hpp"
#include "problem_options.hpp"

namespace cometune::cli {
namespace {

bool names_problem_file(const std::filesystem::path& path) {
  const std::string extension = path.extension().string();
  return strcasecmp(extension.c_str(), ".yaml") == 0 || strcasecmp(extension.c_str(), ".yml") == 0;
}

std::vector<core::Job> read_target(const std::string& name, const TargetOptions& options) {
  if (names_problem_file(name)) {
    const core::Scheme scheme = options.scheme.read();
    // Only under two-level does the precision also decide which workloads there are.
    if (!options.accuracies.empty() && scheme.precision &&
        scheme.method != core::Method::two_level) {
      throw InputError("--accuracy and --precision both set the class; give one of them");
    }
    const model::Problem problem = ProblemOptions{name, options.space, options.angle}.read();
    return core::jobs_of(problem, scheme);
  }
  options.refuse_problem_options(name + " is none");
  const std::vector<std::string> builtin = kernels::builtin_workload_names();
  if (std::ranges::count(builtin, name) > 0) {
    return {{kernels::builtin_workload(name), kernels::Accuracy::fp32}};
  }
  if (std::error_code unreadable; std::filesystem::exists(name, unreadable)) {
    return {{kernels::read_workload(name), kernels::Accuracy::fp32}};
  }
  throw InputError(fmt::format("'{}' is neither a file nor a built-in workload ({})", name,
                               fmt::join(builtin, ", ")));
}

}  // namespace

void TargetOptions::declare(Arguments& arguments) {
  arguments.choice(
      "--accuracy", {"fp64", "fp32", "fast"}, accuracies,
      "The accuracy class, or several (default: fp32, or what a problem's solve needs)");
  arguments.option("--space", "N", space, "For a problem file: the order in space");
  arguments.option("--angle", "N", angle, "For a problem file: the order in angle");
  scheme.declare(arguments);
}

void TargetOptions::refuse_problem_options(const std::string& instead) const {
  if (space || angle || scheme.any()) {
    throw InputError(
        "--space, --angle, --method, --precision and --no-symmetry are for problem files, and " +
        instead);
  }
}

std::vector<kernels::Request> requests_for(const std::string& name, const TargetOptions& options,
                                           const std::shared_ptr<kernels::Device>& device) {
  std::vector<kernels::Request> requests;
  for (const auto& [workload, needed] : read_target(name, options)) {
    if (options.accuracies.empty()) {
      requests.emplace_back(workload, device, needed);
    }
    for (const std::string& accuracy : options.accuracies) {
      requests.emplace_back(workload, device, kernels::parse_accuracy(accuracy));
    }
  }
  return requests;
}

std::vector<std::filesystem::path> files_of(const std::vector<std::string>& targets) {
  std::vector<std::filesystem::path> files;
  for (const std::string& name : targets) {
    if (names_problem_file(name)) {
      std::ranges::move(model::read_problem(name).files, back_inserter(files));
    } else if (std::ranges::count(kernels::builtin_workload_names(), name) == 0) {
      files.emplace_back(name);
    }
  }
  return files;
}

}  // namespace cometune::cli
