#include "cometune/harness/rounds.hpp"

#include <algorithm>
#include <cmath>

#include "cometune/harness/statistics.hpp"

namespace cometune::harness {
namespace {

/// A round that lost more than this share of its time could fake the least change that counts.
constexpr double most_contention = 0.02;

/// Handovers within this factor of each other count as one placement of the threads.
constexpr double placement_spread = 1.5;

/// Fewer could be rounds during which the threads were moved.
constexpr std::size_t fewest_like_rounds = 5;

/// A placement lasts for many rounds, so a handover that its neighbours do not bear out was only
/// disturbed.
bool is_placed_like(const Rounds& rounds, std::size_t round, double handover) {
  const auto is_like = [&](std::size_t other) {
    return other >= rounds.handovers.size() ||
           std::fabs(std::log(rounds.handovers[other] / handover)) <= std::log(placement_spread);
  };
  return is_like(round) && is_like(round + 1) && (round == 0 || is_like(round - 1));
}

Rounds placed_like(const Rounds& rounds, double handover) {
  Rounds like;
  for (std::size_t round = 0; round < rounds.handovers.size(); ++round) {
    if (!is_placed_like(rounds, round, handover)) {
      continue;
    }
    if (rounds.disturbed.contains(round)) {
      like.disturbed.insert(like.applications.size());
    }
    for (const auto list :
         {&Rounds::applications, &Rounds::updates, &Rounds::yardsticks, &Rounds::handovers}) {
      if (!(rounds.*list).empty()) {
        (like.*list).push_back((rounds.*list)[round]);
      }
    }
  }
  return like;
}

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
  if (std::isfinite(round.readings.handover_seconds)) {
    handovers.push_back(round.readings.handover_seconds);
  }
}

double Rounds::total(std::size_t round, std::int64_t applications_per_update) const {
  const auto uses = static_cast<double>(applications_per_update);
  return applications.at(round) + (uses > 0 ? updates.at(round) / uses : 0);
}

bool keep_like_placements(Rounds& first, Rounds& second) {
  if (first.handovers.empty() || second.handovers.empty()) {
    return true;
  }
  const auto rounds_in_common = [&](double handover) {
    return std::min(placed_like(first, handover).applications.size(),
                    placed_like(second, handover).applications.size());
  };
  const double handover =
      std::ranges::max({median(first.handovers), median(second.handovers)}, {}, rounds_in_common);
  if (rounds_in_common(handover) < fewest_like_rounds) {
    return false;
  }
  first = placed_like(first, handover);
  second = placed_like(second, handover);
  return true;
}

}  // namespace cometune::harness
