#pragma once

#include "cometune/tuning/session.hpp"

namespace cometune::tuning {

struct TuneOptions {
  std::string strategy = "guided";
  double budget_seconds = 30;  ///< for the search, the finalists and the winner's check together
};

struct TuneResult {
  Evaluation winner;
  std::filesystem::path profile;
  std::filesystem::path journal;
  int space_size = 0;
  int evaluations = 0;  ///< of distinct points of the space, in this run and earlier ones
  int resumed = 0;      ///< how many of those the journal held already
  std::vector<Evaluation> faults;  ///< those that failed or missed the class
  double seconds = 0;
};

/// Searches the scope, and stores the best point that passes the complete verification as the
/// request's profile. Throws Failure if there is none.
TuneResult tune(Session& session, const Scope& scope, const TuneOptions& options);

/// Tunes all of this build's kernels, in a worker that is this program's hidden command.
TuneResult tune(const kernels::Request& request, const SessionOptions& session_options,
                const TuneOptions& options = {});

}  // namespace cometune::tuning
