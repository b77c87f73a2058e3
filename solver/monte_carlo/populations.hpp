#pragma once

#include <optional>

#include "cometune/ranks/communicator.hpp"
#include "cometune/solver/monte_carlo/scores.hpp"
#include "cometune/solver/transport/power_iteration.hpp"
#include "cometune/solver/transport/share.hpp"

namespace cometune::monte_carlo {

/// A run's populations, divided among a job. They never mix, so each has the same histories on
/// whichever rank it runs. All ranks make the same calls.
class Populations {
 public:
  Populations(const transport::CoreTables& core, Device& device, int count, std::uint64_t seed,
              ranks::Communicator& comm);

  /// Runs one generation of `size` histories in each population, and returns their mean k. Throws
  /// InputError if one has died out.
  double advance(int size, bool counted);

  /// In generations, from the last one.
  double relaxation(const model::Problem& problem);

  /// Adds the tallies since the last call to the lead's scores.
  void hand_in(int half, Scores& scores);

 private:
  transport::Share share_of(int rank) const { return {rank, comm_.size()}; }

  /// Every rank's items on the lead, by population.
  template <class Item>
  std::vector<Item> joined(std::vector<Item> items);

  ranks::Communicator& comm_;
  int count_;
  std::optional<transport::PowerIteration> own_;  ///< absent on a rank that has none
};

}  // namespace cometune::monte_carlo
