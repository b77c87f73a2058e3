#include "cometune/solver/target/condensation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <optional>
#include <utility>

#include "cometune/base/error.hpp"
#include "cometune/base/message.hpp"
#include "cometune/base/staged_file.hpp"
#include "cometune/base/stored_json.hpp"
#include "cometune/solver/transport/pilot.hpp"

namespace cometune::target {
namespace {

using Currents = std::vector<std::vector<double>>;

constexpr std::string_view format_name = "cometune-face-groups";
constexpr int format_version = 1;

/// The noise of the shares is an error of k, of some 20 pcm at this size.
constexpr int pilot_effort = 8;

/// A face's kind is the pair of mesh types that its neutrons leave and enter.
Currents currents_by_kind(const model::Problem& problem, const Reporter& reporter) {
  const std::vector<double> tallies =
      transport::pilot_core(problem, pilot_effort, reporter).tallies;
  const transport::CoreTables core(problem.types, problem.meshes);
  std::map<std::pair<int, int>, std::vector<double>> kinds;
  for (std::size_t index = 0; index < problem.meshes.size(); ++index) {
    const model::Mesh& mesh = problem.meshes[index];
    for (int face = 0; face < core.rows().faces; ++face) {
      const model::Link& link = mesh.links[face];
      const bool has_neighbour = link.passes();
      auto& sums = kinds[{has_neighbour ? problem.meshes[link.mesh].type : mesh.type, mesh.type}];
      sums.resize(problem.groups);
      for (int group = 0; group < problem.groups; ++group) {
        sums[group] += std::max(
            0.0, tallies[core.meshes()[index].first_row + core.rows().incoming(face, group)]);
      }
    }
  }
  Currents currents;
  for (auto& [kind, sums] : kinds) {
    currents.push_back(std::move(sums));
  }
  return currents;
}

/// χ² of each run of groups that begins at `first`, by the run's length less one.
std::vector<double> misfits_from(int first, const Currents& currents,
                                 const std::vector<double>& totals) {
  std::vector<double> misfits(totals.size() - first);
  for (const std::vector<double>& kind : currents) {
    double total = 0;
    double own = 0;
    double weighted_squares = 0;
    for (std::size_t group = first; group < totals.size(); ++group) {
      total += totals[group];
      own += kind[group];
      weighted_squares += totals[group] > 0 ? kind[group] * kind[group] / totals[group] : 0;
      misfits[group - first] += own > 0 ? weighted_squares * total / own - own : 0;
    }
  }
  return misfits;
}

std::filesystem::path record_of(const model::MeshType& type, int count, const Context& context) {
  return context.cache / "face-groups" / fmt::format("{}-{}.json", type.digest, count);
}

/// None if the file is absent or damaged.
std::optional<model::FaceGroups> read_record(const std::filesystem::path& file, int groups,
                                             int count) {
  try {
    const Json document = read_document(file, format_name, format_version);
    const model::FaceGroups found{document.at("starts").get<std::vector<int>>(),
                                  document.at("shares").get<std::vector<double>>()};
    const bool is_sound =
        found.count() == count && std::ssize(found.shares) == groups && found.starts.front() == 0 &&
        found.starts.back() == groups &&
        std::ranges::adjacent_find(found.starts, std::greater_equal()) == found.starts.end() &&
        std::ranges::min(found.shares) >= 0 &&
        std::ranges::all_of(found.joined(found.shares),
                            [](double sum) { return std::fabs(sum - 1) < 1e-9; });
    return is_sound ? std::optional(found) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

void write_record(const std::filesystem::path& file, const model::FaceGroups& face_groups) {
  Json document = start_document(format_name, format_version);
  document["starts"] = face_groups.starts;
  document["shares"] = face_groups.shares;
  try {
    write_atomically(file, dump_json(document, 1));
  } catch (const Failure&) {
    // The user hears of a bad cache when a response cannot be stored.
    return;
  }
}

std::string recalled_or_new(const model::Problem& problem, int count, const Context& context) {
  std::map<std::string, int> votes;
  std::vector<std::filesystem::path> unknown;
  for (const model::MeshType& type : problem.types) {
    const std::filesystem::path file = record_of(type, count, context);
    const auto found = read_record(file, problem.groups, count);
    // Cores that share no more than a reflector may differ much in spectrum.
    if (found && type.fissions()) {
      ++votes[pack(*found)];
    } else if (type.fissions()) {
      unknown.push_back(file);
    }
  }
  std::string chosen =
      votes.empty() ? pack(best_face_groups(currents_by_kind(problem, context.reporter), count))
                    : std::ranges::max_element(votes, {}, [](const auto& vote) {
                        return vote.second;
                      })->first;
  model::FaceGroups face_groups;
  unpack(chosen, face_groups);
  for (const std::filesystem::path& file : unknown) {
    write_record(file, face_groups);
  }
  return chosen;
}

}  // namespace

model::FaceGroups best_face_groups(const Currents& currents, int count) {
  const int groups = static_cast<int>(currents.front().size());
  std::vector<double> totals(groups);
  for (const std::vector<double>& kind : currents) {
    std::ranges::transform(totals, kind, totals.begin(), std::plus());
  }

  // Dynamic programming: best[n][end] cuts the groups before `end` into n runs.
  struct Cut {
    double misfit = HUGE_VAL;
    int last_start = 0;
  };
  std::vector best(count + 1, std::vector<Cut>(groups + 1));
  best[0][0].misfit = 0;
  for (int first = 0; first < groups; ++first) {
    const std::vector<double> misfits = misfits_from(first, currents, totals);
    for (int runs = 1; runs <= count; ++runs) {
      for (int end = first + 1; end <= groups; ++end) {
        const double misfit = best[runs - 1][first].misfit + misfits[end - first - 1];
        if (misfit < best[runs][end].misfit) {
          best[runs][end] = {misfit, first};
        }
      }
    }
  }

  model::FaceGroups result{.starts = std::vector<int>(count + 1, groups), .shares = totals};
  for (int runs = count; runs > 0; --runs) {
    const int end = result.starts[runs];
    const int first = best[runs][end].last_start;
    result.starts[runs - 1] = first;
    const double sum = std::reduce(totals.begin() + first, totals.begin() + end);
    for (int group = first; group < end; ++group) {
      result.shares[group] = sum > 0 ? totals[group] / sum : 1.0 / (end - first);
    }
  }
  return result;
}

model::FaceGroups choose_face_groups(const model::Problem& problem, int count,
                                     const Context& context, ranks::Communicator& comm) {
  model::FaceGroups chosen;
  if (count < problem.groups) {
    unpack(comm.gather(comm.leads() ? recalled_or_new(problem, count, context) : "").front(),
           chosen);
  }
  return chosen;
}

}  // namespace cometune::target
