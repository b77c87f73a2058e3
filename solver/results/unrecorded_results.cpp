#include "cometune/solver/results/unrecorded_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "cometune/base/error.hpp"
#include "cometune/base/outputs.hpp"
#include "cometune/solver/storage/hdf5.hpp"

// The names and columns here are those of that release, and do not follow today's files.

namespace cometune::results {
namespace {

using Names = std::vector<std::string>;

/// Whether nothing has been added to a group.
bool has_only(const storage::Hdf5Group& group, const Names& members, const Names& attributes = {}) {
  const auto are_among = [](const Names& names, const Names& known) {
    return std::ranges::all_of(
        names, [&](const std::string& name) { return std::ranges::count(known, name) > 0; });
  };
  return are_among(group.members(), members) && are_among(group.attributes(), attributes);
}

bool has_layout_of_restart(const storage::Hdf5Group& file) {
  return has_only(file, {"currents", "low_order"},
                  {"format", "format_version", "problem", "space", "angle", "k"}) &&
         has_only(file.group("low_order"), {"forward", "adjoint"}, {"k", "gap"});
}

bool has_layout_of_results(const storage::Hdf5Group& file) {
  return has_only(file, {"types", "meshes", "pins", "history"},
                  {"format", "format_version", "title", "k", "k_sigma", "converged", "production",
                   "absorption", "leakage", "sides", "pitch", "dimensions", "groups",
                   "neutrons_per_second", "seed", "version", "commit", "summary"}) &&
         has_only(file.group("types"), {"name", "digest", "spectra", "response_file", "histories",
                                        "k_lowest", "k_highest", "k_variance", "pins", "height"}) &&
         has_only(file.group("meshes"),
                  {"type", "turns", "layer", "row", "column", "x", "y", "z", "height", "power",
                   "power_sigma", "production", "absorption", "flux", "incoming_current",
                   "neighbours", "fissions", "watts", "importance"}) &&
         has_only(file.group("pins"),
                  {"mesh", "layer", "x", "y", "z", "power", "power_sigma", "watts", "volume",
                   "flux", "absorption", "production", "fissions"}) &&
         has_only(file.group("history"),
                  {"k", "lambda", "applications", "residual", "residual_outer", "histories"});
}

bool agrees_with_summary(const storage::Hdf5Group& file, const nlohmann::json& summary) {
  return summary.at("title") == file.text("title") && summary.at("k") == file.number("k") &&
         summary.at("converged") == (file.integer("converged") != 0);
}

std::string pin_table_of(const storage::Hdf5Group& pins) {
  std::vector<std::vector<double>> columns;
  for (const char* name : {"mesh", "layer", "x", "y", "z", "power"}) {
    columns.push_back(pins.read<double>(name));
    if (columns.back().size() != columns.front().size()) {
      return "";
    }
  }
  std::string text = "mesh,layer,x,y,z,power\n";
  for (std::size_t pin = 0; pin < columns.front().size(); ++pin) {
    fmt::format_to(std::back_inserter(text), "{},{},{},{},{},{}\n", columns[0][pin],
                   columns[1][pin], columns[2][pin], columns[3][pin], columns[4][pin],
                   columns[5][pin]);
  }
  return text;
}

bool is_vouched_for(const std::string& command, const std::filesystem::path& file) {
  const std::filesystem::path name = file.filename();
  if (name == "restart.h5" || name == "checkpoint.h5") {
    return command == "solve" &&
           has_layout_of_restart(storage::Hdf5Group::open_format(file, "cometune-restart", 1));
  }
  const auto results =
      storage::Hdf5Group::open_format(file.parent_path() / "results.h5", "cometune-results", 1);
  const std::string summary_text = results.text("summary");
  const auto summary = nlohmann::json::parse(summary_text);
  if (command != (summary.at("method") == "monte-carlo" ? "reference" : "solve")) {
    return false;
  }
  if (name == "summary.json") {
    return holds(file, summary_text);
  }
  if (name == "pin_powers.csv") {
    return holds(file, pin_table_of(results.group("pins")));
  }
  return name == "results.h5" && has_layout_of_results(results) &&
         agrees_with_summary(results, summary);
}

}  // namespace

bool is_unrecorded_result(const std::string& command, const std::filesystem::path& file) {
  try {
    return is_vouched_for(command, file);
  } catch (const Failure&) {
    return false;
  } catch (const nlohmann::json::exception&) {
    return false;
  }
}

}  // namespace cometune::results
