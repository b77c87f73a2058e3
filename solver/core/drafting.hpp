#pragma once

#include <functional>
#include <future>
#include <string>
#include <vector>

#include "cometune/solver/core/tabulated_operator.hpp"

namespace cometune::core {

/// A job, with what has been planned of it.
struct Draft {
  Blueprint blueprint;
  PiecePlans plans;

  /// Hands the plans over.
  TabulatedOperator make_operator(Vectors& vectors);
};

/// What a Drafting prepares, beyond choosing the kernels.
enum class Plans { none, forward, both_directions };

/// Regroups a job's products, chooses their kernels and plans them, on a thread of its own.
class Drafting {
 public:
  Drafting(const std::function<Job()>& make_job, Plans wanted, const Part& part,
           const SolveSettings& settings);

  /// Also reports the profiles' warnings. All ranks call this together.
  Draft finish();

 private:
  ranks::Team& team_;
  const response::Reporter& reporter_;
  std::vector<std::string> warnings_;
  std::future<Draft> draft_;
};

}  // namespace cometune::core
