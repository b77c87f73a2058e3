#pragma once

#include <span>

#include "cometune/tuning/bench/row.hpp"
#include "cometune/tuning/search/session.hpp"

namespace cometune::tuning {

struct TimerOptions {
  double seconds = 20;    ///< the most to spend on a row that has had its least rounds
  int least_rounds = 10;  ///< however slow the row is
  bool energy = true;
  double seconds_in_all = harness::unlimited;  ///< the same limit on all rows together
};

/// A GPU has no neighbours to wait out. What scatters there is its clock at the power cap, which
/// more rounds do not settle.
inline constexpr double usual_gpu_seconds = 2.5;

/// A sweep has many rows, so each gets little more than a comparison needs.
inline constexpr TimerOptions sweep_timer{.seconds = 0.1, .least_rounds = 5};

/// Verifies each row, and then times those that ran. They take turns in random order, a round
/// each, until a row's best time has settled or its time is spent. All their plans exist at once if
/// they fit.
void time_rows(Session& session, std::span<Row> rows, const TimerOptions& options);

}  // namespace cometune::tuning
