#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "cometune/harness/measurement.hpp"

namespace cometune::harness {

/// The repeated timings of one plan, in the order of time. A round is a short burst of samples.
struct Rounds {
  std::vector<double> applications;  ///< each round's median
  std::vector<double> updates;       ///< each round's update; none if the matrices never change
  std::vector<double> yardsticks;    ///< a fixed loop's time around each round; none on a GPU
  std::vector<double> handovers;     ///< between the threads, after each round; none for one thread
  std::set<std::size_t> disturbed;   ///< the rounds in which other processes took the cores

  void add(const Measurement& round, std::int64_t applications_per_update);

  /// A round's application and its share of an update, which is what the tuner minimises.
  double total(std::size_t round, std::int64_t applications_per_update) const;

  std::size_t count_undisturbed() const { return applications.size() - disturbed.size(); }

  bool operator==(const Rounds&) const = default;
};

/// Keeps those rounds of two runs in which the threads lay equally far apart. Cores that share no
/// cache hand a line over several times as slowly, and the host of a virtual machine moves it
/// between such cores every few seconds. That slows some plans by a third, and speeds up others.
/// Returns false, and changes nothing, if the runs have no placement in common.
bool keep_like_placements(Rounds& first, Rounds& second);

}  // namespace cometune::harness
