#include "cometune/harness/rounds.hpp"

#include <cmath>

#include "cometune/harness/statistics.hpp"

namespace cometune::harness {
namespace {

/// A round that lost more than this share of its time could fake the least change that counts.
constexpr double most_contention = 0.02;

}  // namespace

void Rounds::add(const Measurement& round, std::int64_t applications_per_update) {
  if (round.contention > most_contention) {
    disturbed.insert(applications.size());
  }
  applications.push_back(median(round.samples));
  if (applications_per_update > 0) {
    updates.push_back(round.update_seconds);
  }
  if (std::isfinite(round.readings.yardstick_seconds)) {
    yardsticks.push_back(round.readings.yardstick_seconds);
  }
}

double Rounds::total(std::size_t round, std::int64_t applications_per_update) const {
  const auto uses = static_cast<double>(applications_per_update);
  return applications.at(round) + (uses > 0 ? updates.at(round) / uses : 0);
}

}  // namespace cometune::harness
