#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "cometune/kernels/family/kernel.hpp"

namespace cometune::kernels {

/// How far a result is from the right one, in the family's own relative measure.
struct Deviation {
  double error = 0;  ///< the worst; infinite if a number is not finite
  double bias = 0;   ///< the mean of the signed errors

  bool meets(Accuracy accuracy) const {
    return error <= error_limit(accuracy) && std::abs(bias) <= bias_limit(accuracy);
  }
};

/// A plan that is bound to a trial's data. Its calls are queued on the default stream.
class TrialPlan {
 public:
  virtual ~TrialPlan() = default;

  /// Takes the operator's numbers from the data that are loaded.
  virtual void update() = 0;
  virtual void apply() = 0;

  /// Device memory that the plan holds.
  virtual std::size_t bytes() const = 0;
};

/// Makes the data on which a task's plans are verified and timed, and knows the right answers.
class Trial {
 public:
  /// One set of data. Plans are timed on the first.
  struct Case {
    std::string when;        ///< completes a message, as "on signed data" does
    bool is_costly = false;  ///< only a winner is tried on it
  };

  virtual ~Trial() = default;

  virtual std::vector<Case> cases() const = 0;

  /// Makes the buffers hold that case. The same case always has the same numbers and addresses.
  virtual void load(int index, Memory memory) = 0;

  /// Throws InputError if the candidate cannot run. The plan must not outlive the trial.
  virtual std::unique_ptr<TrialPlan> make_plan(const Candidate& candidate) = 0;

  /// Overwrites the output, so that what a plan leaves unwritten cannot pass.
  virtual void poison_output() = 0;

  /// Judges the output. Throws Failure if the plan wrote where it must not.
  virtual Deviation check() = 0;

  /// After a plan has misbehaved, the buffers may hold anything.
  virtual void distrust() = 0;
};

}  // namespace cometune::kernels
