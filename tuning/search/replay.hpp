#pragma once

#include <cstdint>
#include <string>

#include "cometune/tuning/search/journal.hpp"

namespace cometune::tuning {

/// A journal's points as a space of their own, in which an evaluation is a look-up.
class RecordedSpace {
 public:
  /// Throws InputError if nothing in the journal worked.
  explicit RecordedSpace(const Journal& journal);

  /// How many evaluations the strategy makes until one is within `tolerance` (0.03 for 3%) of the
  /// best. One more than the size of the space if it gives up before that.
  int evaluations_needed(const std::string& strategy, std::uint64_t seed, double tolerance) const;

  /// The score of what runs without any profile, over the best score: of the variants' defaults,
  /// the one predicted fastest. NaN if the journal holds no default.
  double default_over_best() const;

  std::size_t size() const { return space_.size(); }

 private:
  kernels::Accuracy accuracy_;
  Space space_;
  std::vector<double> scores_;
  double best_ = harness::unlimited;
};

}  // namespace cometune::tuning
