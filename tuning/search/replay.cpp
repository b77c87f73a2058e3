#include "cometune/tuning/search/replay.hpp"

#include <algorithm>

#include "cometune/base/error.hpp"
#include "cometune/kernels/family/registry.hpp"
#include "cometune/tuning/search/strategy.hpp"

namespace cometune::tuning {

RecordedSpace::RecordedSpace(const Journal& journal)
    : accuracy_(kernels::parse_accuracy(journal.header().accuracy)) {
  for (const Evaluation& evaluation : journal.latest()) {
    space_.push_back(evaluation.point);
    scores_.push_back(evaluation.is_sound() ? evaluation.score : harness::unlimited);
    best_ = std::min(best_, scores_.back());
  }
  if (best_ == harness::unlimited) {
    throw InputError(journal.path().string() + " holds no evaluation that worked");
  }
}

int RecordedSpace::evaluations_needed(const std::string& strategy, std::uint64_t seed,
                                      double tolerance) const {
  const auto search = make_strategy(strategy, space_, seed);
  for (int count = 1; const auto point = search->propose(); ++count) {
    if (scores_[*point] <= (1 + tolerance) * best_) {
      return count;
    }
    search->tell(*point, scores_[*point]);
  }
  return static_cast<int>(space_.size()) + 1;
}

double RecordedSpace::default_over_best() const {
  double least_predicted = harness::unlimited;
  double ratio = harness::not_measured;
  for (std::size_t index = 0; index < space_.size(); ++index) {
    const Point& point = space_[index];
    if (point.is_default && kernels::may_run_unverified(point.baseline, accuracy_) &&
        point.predicted_seconds < least_predicted) {
      least_predicted = point.predicted_seconds;
      ratio = scores_[index] / best_;
    }
  }
  return ratio;
}

}  // namespace cometune::tuning
