#pragma once

#include <filesystem>

#include "cometune/solver/output/results.hpp"
#include "cometune/solver/response/reporter.hpp"
#include "cometune/tuning/profiles/outputs.hpp"

namespace cometune::output {

/// The folder that `solve` or `reference` writes, under the rule of profiles::Outputs.
class ResultsFolder {
 public:
  /// Changes nothing. The writer's command is one of those two.
  ResultsFolder(std::filesystem::path folder, profiles::Writer writer);

  const std::filesystem::path& path() const { return folder_; }
  const profiles::Writer& writer() const { return writer_; }
  std::filesystem::path checkpoint() const { return folder_ / "checkpoint.h5"; }

  /// For before the work. Throws if a file that may be written is protected, or cannot be.
  void claim() const;

  /// Writes results.h5, summary.json, pin_powers.csv and, after a solve, restart.h5. Earlier files
  /// stay until all the new ones are whole, and what went with them is then removed. Converged
  /// results are set aside before unconverged ones take their place.
  void write(const Results& results, const response::Reporter& reporter) const;

 private:
  bool is_solve() const { return writer_.command == "solve"; }
  /// The same inputs, without force.
  profiles::Outputs outputs_of(const std::string& command) const;
  void replace(const Results& results) const;
  void set_aside() const;
  void remove_set_aside() const;
  void remove_views(const std::filesystem::path& folder) const;
  void move_unrecorded_views(const response::Reporter& reporter) const;

  std::filesystem::path folder_;
  std::filesystem::path aside_;
  profiles::Writer writer_;
};

}  // namespace cometune::output
