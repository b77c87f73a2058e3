#include "cometune/solver/comet/load_balance/timings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "cometune/base/digest.hpp"
#include "cometune/base/error.hpp"
#include "cometune/base/staged_file.hpp"
#include "cometune/base/stopwatch.hpp"
#include "cometune/base/stored_json.hpp"
#include "cometune/solver/comet/basis/mirror_split.hpp"
#include "cometune/solver/comet/load_balance/memory.hpp"
#include "cometune/solver/comet/operators/planner.hpp"

namespace cometune::comet {
namespace {

constexpr std::string_view timing_format = "cometune-timing";
constexpr int timing_version = 1;

/// Meshes of one type, each its own neighbour.
model::Problem uniform_sample(const model::Problem& problem, int type, int meshes) {
  model::Problem sample{
      .groups = problem.groups, .orders = problem.orders, .face_groups = problem.face_groups};
  sample.types.push_back(problem.types[type]);
  for (int index = 0; index < meshes; ++index) {
    sample.meshes.emplace_back().links.fill({model::Link::Kind::neighbour, index});
  }
  return sample;
}

/// Zero if the file is absent or damaged.
double read_seconds(const std::filesystem::path& file) {
  try {
    const Json document = read_document(file, timing_format, timing_version);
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
                  basis.face_size(), scheme_.symmetry ? blocks : "unsplit");
  return stored(sample, [&] {
    const model::Problem uniform = uniform_sample(problem, type, meshes);
    const Subdomain whole(uniform);
    try {
      require_memory(whole, context_, scheme_);
    } catch (const OutOfMemory&) {
      // The user must hear the need of the core, not that of its sample.
      require_memory(Subdomain(problem), context_, scheme_);
      throw;
    }
    Planner planner;
    planner.prepare(sweep_job(uniform, scheme_), whole, context_.device);
    Vectors vectors(context_.device, scheme_.numbers());
    const Vector matrices = vectors.zeros(planner.matrices_size());
    const Vector x = vectors.zeros(planner.x_size());
    const Vector y = vectors.zeros(planner.y_size());
    planner.plan();
    const std::shared_ptr<kernels::Plan> plan = planner.joined();
    plan->update_matrices(matrices.data);
    return fastest_run([&] { plan->apply(x.data, y.data); }) / meshes;
  });
}

double Timings::number_seconds() {
  // Long enough to hide a GPU's launch, and to overflow a core's own caches.
  const bool on_cpu = context_.device->info().kind == DeviceKind::cpu;
  const std::int64_t size = on_cpu ? 1 << 21 : 1 << 24;
  return stored("a number of a vector", [&] {
    Vectors vectors(context_.device, scheme_.numbers());
    const Vector x = vectors.zeros(size);
    const Vector y = vectors.zeros(size);
    const double seconds = fastest_run([&] { vectors.combine(y, {{1, x}, {1, y}}); });
    return seconds / static_cast<double>(3 * size);
  });
}

double Timings::stored(const std::string& sample, const std::function<double()>& measure) {
  const DeviceInfo& device = context_.device->info();
  const std::string conditions = fmt::format("{}, {} units, FP{}", device.name, device.units,
                                             8 * bytes_per_number(scheme_.numbers()));
  const std::filesystem::path file =
      context_.cache / "timings" / (Digest().add(conditions).add(sample).hex() + ".json");
  if (const double seconds = read_seconds(file); seconds > 0 && seconds < 1e3) {
    return seconds;
  }

  const double seconds = measure();
  Json document = start_document(timing_format, timing_version);
  document["conditions"] = conditions;
  document["sample"] = sample;
  document["seconds"] = seconds;
  try {
    write_atomically(file, dump_json(document, 1));
  } catch (const Failure& error) {
    if (!std::exchange(has_warned_, true)) {
      context_.reporter.warn(
          fmt::format("the timings of the meshes are not kept for later runs: {}", error.what()));
    }
  }
  return seconds;
}

double Timings::fastest_run(const std::function<void()>& work) const {
  constexpr int runs = 4;
  double fastest = HUGE_VAL;
  for (int run = 0; run < runs; ++run) {
    const Stopwatch stopwatch;
    work();
    context_.device->synchronize();
    fastest = std::min(fastest, stopwatch.seconds());
  }
  return fastest;
}

}  // namespace cometune::comet
