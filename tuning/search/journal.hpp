#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cometune/harness/measurement.hpp"
#include "cometune/harness/provenance.hpp"
#include "cometune/tuning/search/space.hpp"

namespace cometune::tuning {

struct Evaluation {
  Point point;
  harness::Measurement measurement;
  double seconds = harness::unlimited;  ///< one application and its share of an update
  double score = harness::unlimited;    ///< what is minimised: those seconds, or joules
  bool is_final = false;                ///< a second look at a finalist
  double wall_seconds = 0;
  double strategy_seconds = 0;  ///< spent on choosing this point
  std::string timestamp;

  /// Whether it was timed, and nothing is known against it.
  bool is_sound() const;
};

struct JournalHeader {
  std::string workload;
  std::string accuracy;
  std::string objective;
  harness::Facts provenance;
};

/// Every evaluation of one task, in a file of JSON lines that only ever grows. Each line is
/// appended by one write, so a killed job loses at most its last line, and jobs can share a file.
class Journal {
 public:
  /// Reads an existing journal, passing over torn lines. Throws InputError.
  explicit Journal(std::filesystem::path path);

  /// The same, but starts the file if need be. Throws Failure if it cannot be written.
  Journal(std::filesystem::path path, const JournalHeader& header);

  void append(const Evaluation& evaluation);

  /// The latest evaluation of this configuration, or null. The next `append` invalidates it.
  const Evaluation* find(const profiles::Configuration& configuration) const;

  /// The latest evaluation of each configuration, in the order of the configurations.
  std::vector<Evaluation> latest() const;

  const std::vector<Evaluation>& evaluations() const { return evaluations_; }
  const JournalHeader& header() const { return header_; }
  const std::filesystem::path& path() const { return path_; }

 private:
  /// Returns whether the file has a header.
  bool read();
  void remember(const Evaluation& evaluation);
  void write_line(const std::string& line) const;

  std::filesystem::path path_;
  JournalHeader header_;
  std::vector<Evaluation> evaluations_;
  std::map<profiles::Configuration, std::size_t> latest_;
};

}  // namespace cometune::tuning
