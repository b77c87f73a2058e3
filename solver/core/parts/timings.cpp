#include "cometune/solver/core/parts/timings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "cometune/kernels/error.hpp"
#include "cometune/solver/core/blueprint.hpp"
#include "cometune/solver/core/solve.hpp"
#include "cometune/solver/response/mirror_split.hpp"
#include "cometune/solver/response/stopwatch.hpp"
#include "cometune/tuning/profiles/digest.hpp"
#include "cometune/tuning/profiles/staged_file.hpp"
#include "cometune/tuning/profiles/stored_json.hpp"

namespace cometune::core {
namespace {

constexpr std::string_view timing_format = "cometune-timing";
constexpr int timing_version = 1;

/// Meshes of one type, each its own neighbour.
model::Problem uniform_sample(const model::Problem& problem, int type, int meshes) {
  model::Problem sample{.groups = problem.groups, .orders = problem.orders};
  sample.types.push_back(problem.types[type]);
  for (int index = 0; index < meshes; ++index) {
    sample.meshes.emplace_back().links.fill({model::Link::Kind::neighbour, index});
  }
  return sample;
}

/// Zero if the file is absent or damaged.
double read_seconds(const std::filesystem::path& file) {
  try {
    const profiles::Json document = profiles::read_document(file, timing_format, timing_version);
    const auto seconds = document.find("seconds");
    return seconds != document.end() && seconds->is_number() ? seconds->get<double>() : 0;
  } catch (const InputError&) {
    return 0;
  }
}

}  // namespace

double Timings::mesh_seconds(const model::Problem& problem, int type, int meshes) {
  const response::Basis basis(problem);
  const response::Mirrors mirrors = response::mirrors_of(problem.types[type]);
  const std::string blocks = fmt::format("mirrors {:d}{:d}{:d}", mirrors.x, mirrors.y, mirrors.z);
  const std::string sample =
      fmt::format("a mesh among {}, with {} faces of {} moments, {}", meshes, basis.shape().faces(),
                  basis.face_size(), settings_.scheme.symmetry ? blocks : "unsplit");
  return stored(sample, [&] {
    const model::Problem uniform = uniform_sample(problem, type, meshes);
    const Part whole(uniform);
    try {
      require_memory(whole, settings_);
    } catch (const OutOfMemory&) {
      // The user must hear the need of the core, not that of its sample.
      require_memory(Part(problem), settings_);
      throw;
    }
    const Blueprint blueprint(sweep_job(uniform, settings_.scheme), whole, settings_.device);
    Vectors vectors(settings_.device, settings_.scheme.numbers());
    const Vector matrices = vectors.zeros(blueprint.matrices_size());
    const Vector x = vectors.zeros(blueprint.x_size());
    const Vector y = vectors.zeros(blueprint.y_size());
    const std::unique_ptr<kernels::Plan> plan = blueprint.make_plan();
    plan->update_matrices(matrices.data);
    return fastest_run([&] { plan->apply(x.data, y.data); }) / meshes;
  });
}

double Timings::number_seconds() {
  // Long enough to hide a GPU's launch, and to overflow a core's own caches.
  const bool on_cpu = settings_.device->info().kind == kernels::DeviceKind::cpu;
  const std::int64_t size = on_cpu ? 1 << 21 : 1 << 24;
  return stored("a number of a vector", [&] {
    Vectors vectors(settings_.device, settings_.scheme.numbers());
    const Vector x = vectors.zeros(size);
    const Vector y = vectors.zeros(size);
    const double seconds = fastest_run([&] { vectors.combine(y, {{1, x}, {1, y}}); });
    return seconds / static_cast<double>(3 * size);
  });
}

double Timings::stored(const std::string& sample, const std::function<double()>& measure) {
  const kernels::DeviceInfo& device = settings_.device->info();
  const std::string conditions = fmt::format("{}, {} units, FP{}", device.name, device.units,
                                             8 * bytes_per_number(settings_.scheme.numbers()));
  const std::filesystem::path file =
      settings_.cache / "timings" /
      (profiles::Digest().add(conditions).add(sample).hex() + ".json");
  if (const double seconds = read_seconds(file); seconds > 0 && seconds < 1e3) {
    return seconds;
  }

  const double seconds = measure();
  profiles::Json document = profiles::start_document(timing_format, timing_version);
  document["conditions"] = conditions;
  document["sample"] = sample;
  document["seconds"] = seconds;
  try {
    profiles::write_atomically(file, profiles::to_text(document, 1));
  } catch (const Failure& error) {
    if (!std::exchange(has_warned_, true)) {
      settings_.reporter.warn(
          fmt::format("the timings of the meshes are not kept for later runs: {}", error.what()));
    }
  }
  return seconds;
}

double Timings::fastest_run(const std::function<void()>& work) const {
  constexpr int runs = 4;
  double fastest = HUGE_VAL;
  for (int run = 0; run < runs; ++run) {
    double seconds = 0;
    {
      const response::Stopwatch stopwatch(seconds);
      work();
      settings_.device->synchronize();
    }
    fastest = std::min(fastest, seconds);
  }
  return fastest;
}

}  // namespace cometune::core
