#pragma once

#include <vector>

#include "cometune/solver/response/share.hpp"

namespace cometune::core {

/// Deals histories to ranks by how fast each ran its last ones. All wait for the slowest, and a
/// core that another job shares can be a third slower for seconds on end.
class Shares {
 public:
  /// They start equal.
  explicit Shares(int ranks);

  response::Share of(int rank) const;

  /// `seconds` is what each rank took for its present share.
  void learn(const std::vector<double>& seconds);

 private:
  std::vector<int> parts_;  ///< by rank
};

}  // namespace cometune::core
