#include "cometune/solver/response/generate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "cometune/kernels/error.hpp"
#include "cometune/solver/response/estimate.hpp"
#include "cometune/solver/transport/pilot.hpp"

namespace cometune::response {
namespace {

void store_whole(const Estimate& estimate, const Basis& basis, Response& response) {
  const MirrorSplit split(basis, response.mirrors);
  const std::int64_t height = estimate.rows();
  response.currents.resize(response.grid.size() * split.entries());
  for (int node = 0; node < response.grid.size(); ++node) {
    const std::vector<double> plain = estimate.at_node(node);
    extract_blocks(split, plain.data(), height, &response.currents[node * split.entries()]);
    for (auto column = plain.begin(); column != plain.end(); column += height) {
      response.reactions.insert(response.reactions.end(), column + basis.mesh_size(),
                                column + height);
    }
  }
}

/// `sums` holds each source's batches.
void store_batches(const SamplingTask& task, const std::vector<Source>& sources,
                   const std::vector<SourceSums>& sums, Response& response) {
  const Basis low = task.basis.low_order();
  const MirrorSplit split(low, response.mirrors);
  Estimate estimate(task.type, low, task.batch_layout(), task.ratios());
  const std::int64_t batch_size = response.grid.size() * split.entries();

  std::vector<double> blocks(batch_count * batch_size);
  for (int batch = 0; batch < batch_count; ++batch) {
    estimate.clear();
    for (std::size_t source = 0; source < sources.size(); ++source) {
      estimate.add(sources[source], sums[source].batches[batch]);
    }
    for (int node = 0; node < response.grid.size(); ++node) {
      extract_blocks(split, estimate.at_node(node).data(), estimate.rows(),
                     &blocks[batch * batch_size + node * split.entries()]);
    }
  }

  std::vector<double> mean(batch_size);
  for (std::size_t entry = 0; entry < blocks.size(); ++entry) {
    mean[entry % batch_size] += blocks[entry] / batch_count;
  }
  for (std::size_t entry = 0; entry < blocks.size(); ++entry) {
    response.batch_deviations.push_back(
        static_cast<float>(blocks[entry] - mean[entry % batch_size]));
  }
}

}  // namespace

Recipe make_recipe(const model::MeshType& type, double reference_k, std::int64_t histories,
                   std::uint64_t seed) {
  if (!type.fissions()) {
    return {.histories = histories, .seed = seed};
  }
  const transport::PilotResult bare = transport::pilot_bare_mesh(type);
  if (bare.k > highest_bare_ratio * reference_k) {
    throw InputError(fmt::format(
        "mesh '{}' is supercritical on its own, or nearly so, at this core's k: with vacuum all "
        "round it has k of about {:.2f}, against {:.2f} for the core, and responses need less than "
        "{:.0f}% of that. Cut it smaller: a smaller `pitch`, or more `meshes` in its layer",
        type.name, bare.k, reference_k, 100 * highest_bare_ratio));
  }
  return {make_k_grid(reference_k, bare.k), bare.leakage, histories, seed};
}

Response generate_response(const model::MeshType& type, const Basis& basis, const Recipe& recipe,
                           kernels::Device& device, const Progress& progress) {
  const SamplingTask task{type, basis, recipe.grid};
  const std::vector<Source> sources =
      plan_sources(type, recipe.spectrum, recipe.histories, recipe.seed);
  Response response{.grid = recipe.grid, .mirrors = mirrors_of(type)};
  for (const Source& source : sources) {
    response.histories += source.histories;
  }

  std::atomic<std::int64_t> done = 0;
  const HistoryCounter count = [&](std::int64_t histories) {
    if (progress) {
      progress(static_cast<double>(done += histories) / static_cast<double>(response.histories));
    }
  };
  Estimate estimate(type, basis, task.layout(), task.ratios());
  std::vector<SourceSums> sums;
  std::unique_ptr<Sampler> sampler = device.info().kind == kernels::DeviceKind::cpu
                                         ? make_cpu_sampler(task)
                                         : make_gpu_sampler(task, device);
  for (const Source& source : sources) {
    SourceSums& latest = sums.emplace_back(sampler->run(source, count));
    estimate.add(source, std::exchange(latest.whole, {}));
  }
  sampler.reset();

  store_whole(estimate, basis, response);
  store_batches(task, sources, sums, response);
  return response;
}

}  // namespace cometune::response
