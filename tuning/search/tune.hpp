#pragma once

#include "cometune/tuning/search/session.hpp"

namespace cometune::tuning {

struct TuneOptions {
  std::string strategy = "guided";
  double budget_seconds = 30;   ///< for the search, the finalists and the winner's check together
  bool replace_better = false;  ///< store the winner even if the present profile is better
};

struct TuneResult {
  Evaluation winner;
  /// The plan of the earlier profile, if that stays because the winner did not beat it.
  std::optional<Evaluation> kept;
  std::filesystem::path profile;  ///< the one that holds now
  std::filesystem::path journal;
  int space_size = 0;
  int evaluations = 0;  ///< of distinct points of the space, in this run and earlier ones
  int resumed = 0;      ///< how many of those the journal held already
  std::vector<Evaluation> faults;  ///< those that failed or missed the class
  std::vector<Evaluation> users;   ///< the best of each user's kernel that worked
  double seconds = 0;
};

/// Searches the scope, and stores the best point that passes the complete verification as the
/// task's profile, unless that has a better one. If that point is of a user's kernel, the best of
/// the others is stored too, for programs without that kernel. Throws Failure if no point passes.
TuneResult tune(Session& session, const Scope& scope, const TuneOptions& options);

/// Tunes all of the registry's kernels, in a worker that is this program's hidden command.
TuneResult tune(const kernels::Task& task, const SessionOptions& session_options,
                const TuneOptions& options = {});

}  // namespace cometune::tuning
