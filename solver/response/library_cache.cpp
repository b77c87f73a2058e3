#include "cometune/solver/response/library_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cometune/kernels/error.hpp"
#include "cometune/solver/response/stopwatch.hpp"
#include "cometune/tuning/profiles/digest.hpp"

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

}  // namespace

LibraryCache::LibraryCache(const model::Problem& problem, const std::filesystem::path& cache,
                           kernels::Device& device, Reporter reporter)
    : problem_(problem),
      basis_(problem),
      folder_(cache / "responses"),
      device_(device),
      reporter_(std::move(reporter)),
      library_(problem.types.size()),
      files_(problem.types.size()) {}

void LibraryCache::cover(double k, double doubt) {
  std::vector<int> missing;
  for (int type = 0; type < library_.size(); ++type) {
    const bool held = library_[type].histories > 0 && library_[type].grid.covers(k);
    if (!held && !load(type, k, doubt)) {
      missing.push_back(type);
    }
  }
  if (missing.empty()) {
    return;
  }

  // All recipes come first, so that a mesh is refused before time is spent on the others.
  const Stopwatch stopwatch(work_.generate_seconds);
  const int k_step = nearest_k_step(k);
  std::vector<Recipe> recipes;
  for (const int type : missing) {
    recipes.push_back(
        make_recipe(problem_.types[type], k_of_step(k_step), problem_.histories, problem_.seed));
  }
  reporter_.say(fmt::format(
      "Generating responses for {} of {} distinct meshes, {} histories each, around k = {:.3f}",
      missing.size(), library_.size(), problem_.histories, k_of_step(k_step)));
  const Progress progress = reporter_.start("Responses");
  for (int index = 0; index < missing.size(); ++index) {
    generate(missing[index], k_step, recipes[index], [&](double fraction) {
      progress((index + fraction) / static_cast<double>(missing.size()));
    });
  }
}

ResponseLabel LibraryCache::label_of(int type) const {
  profiles::Digest key;
  key.add(method_version).add(problem_.types[type].digest);
  key.add(problem_.orders.space).add(problem_.orders.angle);
  key.add(problem_.histories).add(problem_.seed);
  return {problem_.types[type], basis_, key.hex(), problem_.seed};
}

std::filesystem::path LibraryCache::path_of(int type, int k_step) const {
  const std::string key = label_of(type).key;
  if (!problem_.types[type].fissions()) {
    return folder_ / fmt::format("{}.h5", key);
  }
  return folder_ / fmt::format("{}-k{:.5g}.h5", key, k_of_step(k_step));
}

bool LibraryCache::load(int type, double k, double doubt) {
  const Stopwatch stopwatch(work_.load_seconds);
  std::filesystem::path tried;
  for (const int step : steps_serving(k, doubt)) {
    const std::filesystem::path path = path_of(type, step);
    std::error_code unreadable;
    if (path == tried || !std::filesystem::exists(path, unreadable)) {
      continue;
    }
    tried = path;
    try {
      // The name only suggests a span; the file states it.
      Response response = read_response(path, label_of(type));
      if (response.grid.covers(k, doubt)) {
        library_[type] = std::move(response);
        files_[type] = path;
        return true;
      }
    } catch (const Failure& error) {
      reporter_.warn(fmt::format("passing over the stored response of mesh '{}': {}",
                                 problem_.types[type].name, error.what()));
    }
  }
  return false;
}

void LibraryCache::generate(int type, int k_step, const Recipe& recipe, const Progress& progress) {
  library_[type] = generate_response(problem_.types[type], basis_, recipe, device_, progress);
  work_.generated.push_back(problem_.types[type].name);
  work_.histories += library_[type].histories;
  files_[type].clear();
  try {
    write_response(path_of(type, k_step), label_of(type), library_[type]);
    files_[type] = path_of(type, k_step);
  } catch (const Failure& error) {
    // The answer does not depend on the cache, so a full or read-only one must not cost it.
    reporter_.warn(fmt::format("the response of mesh '{}' is not kept for later runs: {}",
                               problem_.types[type].name, error.what()));
  }
}

}  // namespace cometune::response
