#include "cometune/solver/comet/response/library_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "cometune/base/digest.hpp"
#include "cometune/base/error.hpp"
#include "cometune/base/staged_file.hpp"
#include "cometune/base/stopwatch.hpp"
#include "cometune/solver/comet/response/outside_response.hpp"
#include "cometune/solver/comet/response/tally.hpp"

namespace cometune::response {
namespace {

/// Raised when a correction to transport or to the basis makes stored responses wrong.
constexpr int method_version = 2;

/// The steps of k whose span holds `k`, or misses it by less than `doubt`; the nearest first.
std::vector<int> steps_serving(double k, double doubt) {
  std::vector<int> steps;
  for (int step = nearest_k_step(k / 2); step <= nearest_k_step(2 * k); ++step) {
    if (std::fabs(k / k_of_step(step) - 1) <= k_span + doubt) {
      steps.push_back(step);
    }
  }
  std::ranges::sort(steps, {}, [&](int step) { return std::fabs(k / k_of_step(step) - 1); });
  return steps;
}

/// Takes a response's currents out of `room`, in bytes, or throws. They are the bulk of it. While
/// it is made, its sources' columns at every node, one unsplit matrix, a tally and its sums must
/// fit beside it.
void reserve_room(const model::MeshType& type, const Basis& basis, const Recipe& recipe,
                  double& room) {
  const Mirrors mirrors = mirrors_of(type);
  const double blocks = std::exp2(int{mirrors.x} + int{mirrors.y} + int{mirrors.z});
  const double entries = std::pow(basis.mesh_size(), 2) / blocks;
  const double bytes = entries * recipe.grid.size() * sizeof(double);
  const double moments = basis.mesh_size();
  const double sources = static_cast<double>(plan_sources(type, {}, 1, 0).size());
  const double columns = moments + sources * basis.functions() * recipe.grid.size();
  const double tally = Tally::bytes(SamplingTask{type, basis, recipe.grid}.layout());
  const double peak =
      bytes + 2 * tally + sizeof(double) * columns * (moments + reaction_rows(type).count());
  if (peak > room) {
    throw OutOfMemory(fmt::format("the response of mesh '{}' needs {:.3g} GB of memory, and those "
                                  "before it leave {:.3g} GB. "
                                  "Lower the order in space or angle, or use fewer distinct meshes",
                                  type.name, peak / 1e9, room / 1e9),
                      {"space", "angle"});
  }
  room -= bytes;
}

std::string key_of(const model::Problem& problem, int type) {
  Digest key;
  key.add(method_version).add(problem.types[type].digest);
  key.add(problem.orders.space).add(problem.orders.angle).add(problem.seed);
  key.add(reaction_rows(problem.types[type]).count());
  const std::vector<model::Material>& materials = problem.types[type].materials;
  for (int material = 0; material < materials.size(); ++material) {
    if (materials[material].signed_series) {
      key.add(material);
    }
  }
  return key.hex();
}

}  // namespace

LibraryCache::LibraryCache(const model::Problem& problem, const std::filesystem::path& cache,
                           Device& device, Reporter reporter)
    : problem_(problem),
      basis_(problem),
      folder_(cache / "responses"),
      space_(cache),
      device_(device),
      reporter_(std::move(reporter)),
      library_(problem.types.size()),
      files_(problem.types.size()),
      wanted_(problem.types.size(), problem.histories),
      held_(problem.types.size()) {}

std::string keeping_key(const model::Problem& problem, int type) {
  return fmt::format("{} {}", key_of(problem, type), problem.histories);
}

bool LibraryCache::adopt(KeptResponses kept) {
  for (int type = 0; type < library_.size(); ++type) {
    if (auto found = kept.extract(keeping_key(problem_, type))) {
      library_[type] = std::move(found.mapped().response);
      files_[type] = found.mapped().file;
      held_[type] = found.mapped().histories;
      wanted_[type] = held_[type];
    }
  }
  return held_ == wanted_;
}

KeptResponses LibraryCache::release() {
  KeptResponses kept;
  for (int type = 0; type < library_.size(); ++type) {
    if (held_[type] > 0) {
      kept[keeping_key(problem_, type)] = {std::move(library_[type]), files_[type], held_[type]};
    }
  }
  return kept;
}

void LibraryCache::load_outside() {
  const ScopedTimer timer(work_.load_seconds);
  for (std::size_t type = 0; type < library_.size(); ++type) {
    library_[type] = read_outside_response(problem_.types[type], basis_);
    files_[type] = problem_.types[type].outside->file;
  }
}

void LibraryCache::require_outside_span(double k) const {
  for (std::size_t type = 0; type < library_.size(); ++type) {
    if (const KGrid& grid = library_[type].grid; !grid.covers(k)) {
      throw InputError(
          fmt::format("k is near {:.3f}, and the library has mesh '{}' only from {:g} to {:g}; "
                      "tabulate it further",
                      k, problem_.types[type].name, grid.lowest, grid.highest));
    }
  }
}

void LibraryCache::raise_histories(const std::vector<std::int64_t>& histories) {
  for (std::size_t type = 0; type < library_.size(); ++type) {
    if (histories[type] > library_[type].histories) {
      wanted_[type] = histories[type];
    }
  }
}

void LibraryCache::cover(double k, double doubt) {
  if (problem_.has_outside_responses()) {
    require_outside_span(k);
    return;
  }
  std::vector<int> missing;
  for (int type = 0; type < library_.size(); ++type) {
    const bool held = held_[type] == wanted_[type] && library_[type].grid.covers(k);
    if (!held && !load(type, k, doubt)) {
      missing.push_back(type);
    }
  }
  if (missing.empty()) {
    return;
  }

  // All recipes come first, so that a mesh is refused before time is spent on the others.
  const ScopedTimer timer(work_.generate_seconds);
  std::vector<Recipe> recipes;
  recipes.reserve(missing.size());
  std::int64_t total = 0;
  auto room = static_cast<double>(open_device("cpu")->free_bytes());
  for (const int type : missing) {
    recipes.push_back(recipe_for(type, k));
    if (held_[type] == 0) {
      reserve_room(problem_.types[type], basis_, recipes.back(), room);
    }
    total += wanted_[type] - held_[type];
  }
  reporter_.say(
      fmt::format("Generating responses for {} of {} distinct meshes, {:.3g} histories in all, for "
                  "k near {:.3f}",
                  missing.size(), library_.size(), static_cast<double>(total), k));
  space_.enforce_cap(reporter_);
  const Progress progress = reporter_.start("Responses");
  double done = 0;
  for (int index = 0; index < missing.size(); ++index) {
    const int type = missing[index];
    const double share = static_cast<double>(wanted_[type] - held_[type]) / total;
    generate(type, recipes[index], [&](double fraction) { progress(done + share * fraction); });
    done += share;
  }
}

ResponseLabel LibraryCache::label_of(int type) const {
  return {problem_.types[type], basis_, key_of(problem_, type), problem_.seed};
}

std::filesystem::path LibraryCache::path_of(int type, std::int64_t histories, int k_step) const {
  const std::string span =
      problem_.types[type].fissions() ? fmt::format("-k{:.5g}", k_of_step(k_step)) : "";
  return folder_ / label_of(type).key / fmt::format("{}{}.h5", histories, span);
}

bool LibraryCache::load(int type, double k, double doubt) {
  const ScopedTimer timer(work_.load_seconds);
  for (const int step :
       problem_.types[type].fissions() ? steps_serving(k, doubt) : std::vector{0}) {
    if (take(type, wanted_[type], step, k, doubt)) {
      return true;
    }
  }
  return false;
}

bool LibraryCache::take(int type, std::int64_t histories, int k_step, double k, double doubt) {
  const std::filesystem::path path = path_of(type, histories, k_step);
  if (std::error_code unreadable; !exists(path, unreadable)) {
    return false;
  }
  try {
    // The name only suggests a span; the file states it.
    Response response = read_response(path, label_of(type));
    if (response.grid.covers(k, doubt)) {
      library_[type] = std::move(response);
      files_[type] = path;
      held_[type] = histories;
      ++work_.loaded;
      mark_used(path);
      return true;
    }
  } catch (const Failure& error) {
    // Otherwise another job has just evicted it.
    if (std::error_code unreadable; exists(path, unreadable)) {
      reporter_.warn(fmt::format("passing over the stored response of mesh '{}': {}",
                                 problem_.types[type].name, error.what()));
    }
  }
  return false;
}

void LibraryCache::take_largest_smaller(int type, int k_step, double k) {
  std::vector<std::int64_t> counts;
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::directory_iterator(folder_ / label_of(type).key, absent)) {
    const std::int64_t histories = std::strtoll(entry.path().filename().c_str(), nullptr, 10);
    if (histories > held_[type] && histories < wanted_[type] &&
        entry.path() == path_of(type, histories, k_step)) {
      counts.push_back(histories);
    }
  }
  std::ranges::sort(counts, std::greater());
  for (const std::int64_t histories : counts) {
    if (take(type, histories, k_step, k, 0)) {
      return;
    }
  }
}

Recipe LibraryCache::recipe_for(int type, double k) {
  Response& present = library_[type];
  if (held_[type] > 0 && !present.grid.covers(k)) {
    present = {};
    held_[type] = 0;
  }
  const int k_step = nearest_k_step(held_[type] > 0 ? present.grid.reference : k);
  take_largest_smaller(type, k_step, k);
  Recipe recipe =
      make_recipe(problem_.types[type], k_of_step(k_step), wanted_[type], problem_.seed);
  if (held_[type] > 0) {
    recipe.grid = present.grid;
    recipe.earlier = present.source_histories;
  }
  return recipe;
}

void LibraryCache::generate(int type, const Recipe& recipe, const Progress& progress) {
  const std::string& name = problem_.types[type].name;
  const std::filesystem::path path =
      path_of(type, wanted_[type], nearest_k_step(recipe.grid.reference));
  if (must_store_) {
    const StagedFile probe(path);  // fails before the work, not after it
  }
  const SavedSums saved(std::filesystem::path(path).replace_extension("unfinished"));
  if (saved.any()) {
    reporter_.say(fmt::format("Resuming the response of mesh '{}'", name));
  }
  Response fresh = generate_response(problem_.types[type], basis_, recipe, device_, progress,
                                     &saved, elsewhere_);
  work_.generated.push_back(name);
  work_.histories += fresh.histories;
  if (held_[type] > 0) {
    add_histories(fresh, library_[type]);
  }
  library_[type] = std::move(fresh);
  held_[type] = wanted_[type];

  files_[type].clear();
  try {
    write_response(path, label_of(type), library_[type]);
    files_[type] = path;
    mark_used(path);
    saved.discard();
    space_.enforce_cap(reporter_);
  } catch (const Failure& error) {
    if (must_store_) {
      throw;
    }
    // The answer does not depend on the cache, so a full or read-only one must not cost it.
    reporter_.warn(fmt::format("the response of mesh '{}' is not kept for later runs: {}", name,
                               error.what()));
  }
}

}  // namespace cometune::response
