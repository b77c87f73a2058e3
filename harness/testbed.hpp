#pragma once

#include <functional>
#include <map>
#include <memory>
#include <utility>

#include "cometune/harness/instruments.hpp"
#include "cometune/kernels/family/family.hpp"

namespace cometune::harness {

/// Who has the device now. A watchdog times a candidate's steps, and not the harness' own.
enum class Turn { harness, candidate };

/// Verifies and times candidates for one task, in this process.
class Testbed {
 public:
  /// `announce` is called at the start of every step. Throws OutOfMemory if the data do not fit.
  Testbed(
      const kernels::Task& task, Instruments& instruments, std::uint64_t seed,
      std::function<void(Turn)> announce = [](Turn) {});

  /// A plan that throws gives an outcome, not an exception.
  Measurement evaluate(const kernels::Candidate& candidate, const Protocol& protocol);

  /// Frees the plans that were kept.
  void drop_plans() { plans_.clear(); }

 private:
  class Evaluation;
  struct KeptPlan {
    std::unique_ptr<kernels::TrialPlan> plan;
    double planning_seconds;
  };

  using PlanKey = std::pair<const kernels::Kernel*, kernels::Settings>;

  Measurement attempt(const kernels::Candidate& candidate, const Protocol& protocol);

  kernels::Task task_;
  Instruments& instruments_;
  std::function<void(Turn)> announce_;
  kernels::Demand demand_;
  std::unique_ptr<kernels::Trial> trial_;
  std::map<PlanKey, KeptPlan> plans_;  ///< these may point into `trial_`
};

}  // namespace cometune::harness
