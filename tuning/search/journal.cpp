#include "cometune/tuning/search/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cometune/base/error.hpp"
#include "cometune/tuning/profiles/configuration_json.hpp"

namespace cometune::tuning {
namespace {

using harness::Outcome;

constexpr std::string_view journal_format = "cometune-journal";
constexpr int journal_version = 1;

[[noreturn]] void cannot_write(const std::filesystem::path& path, int reason) {
  throw Failure(fmt::format("cannot write {}: {}", path.string(), std::strerror(reason)));
}

/// JSON writes what is not finite as null.
double number_or(const Json& value, double otherwise) {
  return value.is_null() ? otherwise : value.get<double>();
}

Json to_json(const Evaluation& evaluation) {
  const harness::Measurement& measurement = evaluation.measurement;
  Json line;
  profiles::add_configuration(line, evaluation.point.configuration);
  line.update({{"baseline", evaluation.point.baseline},
               {"default", evaluation.point.is_default},
               {"final", evaluation.is_final},
               {"outcome", name_of(measurement.outcome)},
               {"message", measurement.message},
               {"score", evaluation.score},
               {"seconds", evaluation.seconds},
               {"predicted_seconds", evaluation.point.predicted_seconds},
               {"update_seconds", measurement.update_seconds},
               {"joules", measurement.joules},
               {"error", measurement.deviation.error},
               {"bias", measurement.deviation.bias},
               {"plan_bytes", measurement.plan_bytes},
               {"planning_seconds", measurement.planning_seconds},
               {"verifying_seconds", measurement.verifying_seconds},
               {"strategy_seconds", evaluation.strategy_seconds},
               {"wall_seconds", evaluation.wall_seconds},
               {"timestamp", evaluation.timestamp},
               {"samples", measurement.samples}});
  return line;
}

Evaluation read_evaluation(const Json& line) {
  using harness::unlimited;
  return {.point = {profiles::read_configuration(line),
                    number_or(line.at("predicted_seconds"), unlimited), line.at("default"),
                    line.at("baseline")},
          .measurement = {.outcome = harness::parse_outcome(line.at("outcome")),
                          .message = line.at("message"),
                          .deviation = {number_or(line.at("error"), unlimited),
                                        number_or(line.at("bias"), unlimited)},
                          .samples = line.at("samples"),
                          .update_seconds = line.at("update_seconds"),
                          .joules = number_or(line.at("joules"), harness::not_measured),
                          .plan_bytes = line.at("plan_bytes"),
                          .planning_seconds = line.at("planning_seconds"),
                          .verifying_seconds = line.at("verifying_seconds")},
          .seconds = number_or(line.at("seconds"), unlimited),
          .score = number_or(line.at("score"), unlimited),
          .is_final = line.at("final"),
          .wall_seconds = line.at("wall_seconds"),
          .strategy_seconds = line.at("strategy_seconds"),
          .timestamp = line.at("timestamp")};
}

}  // namespace

bool Evaluation::is_sound() const {
  return std::isfinite(score) &&
         (measurement.outcome == Outcome::measured || measurement.outcome == Outcome::dropped);
}

Journal::Journal(std::filesystem::path path) : path_(std::move(path)) {
  if (!read()) {
    throw InputError(fmt::format("{} {}", path_.string(),
                                 exists(path_) ? "is not a Cometune journal" : "does not exist"));
  }
}

Journal::Journal(std::filesystem::path path, const JournalHeader& header) : path_(std::move(path)) {
  std::error_code error;
  std::filesystem::create_directories(std::filesystem::absolute(path_).parent_path(), error);
  if (error) {
    cannot_write(path_, error.value());
  }
  if (!read()) {
    header_ = header;
    Json line = start_document(journal_format, journal_version);
    line.update({{"workload", header.workload},
                 {"accuracy", header.accuracy},
                 {"objective", header.objective},
                 {"provenance", header.provenance}});
    write_line(dump_json(line, -1));
  }
}

bool Journal::read() {
  bool has_header = false;
  std::ifstream file(path_, std::ios::binary);
  for (std::string text; std::getline(file, text);) {
    const Json line = Json::parse(text, nullptr, false);
    try {
      if (line.contains("format")) {
        require_format(line, journal_format, journal_version);
        header_ = {line.at("workload"), line.at("accuracy"), line.at("objective"),
                   line.at("provenance")};
        has_header = true;
      } else {
        remember(read_evaluation(line));
      }
    } catch (const Json::exception&) {
      continue;  // A torn line: its evaluation will be made again.
    } catch (const InputError& error) {
      throw InputError(fmt::format("cannot read the journal {}: {}; a fresh tune starts a new one",
                                   path_.string(), error.what()),
                       {"fresh"});
    }
  }
  return has_header;
}

void Journal::write_line(const std::string& line) const {
  const int descriptor = open(path_.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    cannot_write(path_, errno);
  }
  char last = '\n';
  const bool after_torn_line =
      pread(descriptor, &last, 1, lseek(descriptor, 0, SEEK_END) - 1) == 1 && last != '\n';
  const std::string text = after_torn_line ? "\n" + line : line;
  const ssize_t count = write(descriptor, text.data(), text.size());
  const bool written = count == std::ssize(text);
  // A write that is cut short sets no errno.
  const int reason = count < 0 ? errno : ENOSPC;
  if (close(descriptor) != 0 || !written) {
    cannot_write(path_, written ? errno : reason);
  }
}

void Journal::remember(const Evaluation& evaluation) {
  latest_[evaluation.point.configuration] = evaluations_.size();
  evaluations_.push_back(evaluation);
}

void Journal::append(const Evaluation& evaluation) {
  write_line(dump_json(to_json(evaluation), -1));
  remember(evaluation);
}

const Evaluation* Journal::find(const profiles::Configuration& configuration) const {
  const auto found = latest_.find(configuration);
  return found == latest_.end() ? nullptr : &evaluations_[found->second];
}

std::vector<Evaluation> Journal::latest() const {
  std::vector<Evaluation> all;
  all.reserve(latest_.size());
  for (const auto& [configuration, index] : latest_) {
    all.push_back(evaluations_[index]);
  }
  return all;
}

}  // namespace cometune::tuning
