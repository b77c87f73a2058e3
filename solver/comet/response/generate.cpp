#include "cometune/solver/comet/response/generate.hpp"

#include <fmt/core.h>

#include <atomic>
#include <future>
#include <utility>

#include "cometune/base/error.hpp"
#include "cometune/base/stopwatch.hpp"
#include "cometune/base/threads.hpp"
#include "cometune/solver/comet/response/batches.hpp"
#include "cometune/solver/transport/pilot.hpp"

namespace cometune::response {
namespace {

void store_whole(const Estimate& estimate, const Basis& basis, Response& response) {
  const MirrorSplit split(basis, response.mirrors);
  const std::int64_t height = estimate.rows();
  response.currents.resize(response.grid.size() * split.entries());
  response.reactions.reserve(response.grid.size() * basis.mesh_size() *
                             (height - basis.mesh_size()));
  std::vector<double> plain;
  for (int node = 0; node < response.grid.size(); ++node) {
    estimate.write_node(node, plain);
    extract_blocks(split, plain.data(), height, &response.currents[node * split.entries()]);
    for (auto column = plain.begin(); column != plain.end(); column += height) {
      response.reactions.insert(response.reactions.end(), column + basis.mesh_size(),
                                column + height);
    }
  }
}

SourceSums sample_and_save(Sampler& sampler, const SamplingTask& task, const Source& source,
                           const HistoryCounter& count, const SavedSums& saved) {
  if (std::optional<SourceSums> found = saved.find(task, source)) {
    count(source.histories);
    return std::move(*found);
  }
  SourceSums sums;
  double seconds = 0;
  {
    const ScopedTimer timer(seconds);
    sums = sampler.run(source, count);
  }
  saved.keep(task, source, sums, seconds);
  return sums;
}

template <class Number>
void blend(std::vector<Number>& values, const std::vector<Number>& others, double their_share) {
  COMETUNE_ASSERT(values.size() == others.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    values[index] += their_share * (others[index] - values[index]);
  }
}

}  // namespace

std::unique_ptr<Sampler> make_sampler(const SamplingTask& task, Device& device) {
  return device.info().kind == DeviceKind::cpu ? make_cpu_sampler(task)
                                               : make_gpu_sampler(task, device);
}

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
                           Device& device, const Progress& progress, const SavedSums* saved,
                           const SamplerMaker& elsewhere) {
  const SamplingTask task{type, basis, recipe.grid};
  std::vector<Source> sources = plan_sources(type, recipe.spectrum, recipe.histories, recipe.seed);
  if (!recipe.earlier.empty()) {
    skip_earlier(sources, recipe.earlier);
  }
  Response response{.grid = recipe.grid, .mirrors = mirrors_of(type)};
  for (const Source& source : sources) {
    response.histories += source.histories;
    response.source_histories.push_back(source.histories);
  }

  std::atomic<std::int64_t> done = 0;
  const HistoryCounter count = [&](std::int64_t histories) {
    if (progress) {
      progress(static_cast<double>(done += histories) / static_cast<double>(response.histories));
    }
  };
  Estimate estimate(type, basis, task.layout(), task.ratios());
  Batches batches(task);
  std::unique_ptr<Sampler> sampler = elsewhere ? elsewhere(task) : make_sampler(task, device);
  const auto add = [&](const Source& source, const SourceSums& sums) {
    estimate.add(source, sums.whole);
    batches.add(source, sums);
  };
  std::future<void> adding;
  const auto finish_adding = [&] {
    if (adding.valid()) {
      adding.get();
    }
  };
  for (const Source& source : sources) {
    SourceSums sums = saved != nullptr ? sample_and_save(*sampler, task, source, count, *saved)
                                       : sampler->run(source, count);
    finish_adding();
    if (device.info().kind == DeviceKind::cpu) {
      add(source, sums);
    } else {
      // A GPU goes on to the next source meanwhile.
      adding = in_background([&add, source, sums = std::move(sums)] { add(source, sums); });
    }
  }
  sampler.reset();
  finish_adding();

  store_whole(estimate, basis, response);
  batches.store(response);
  return response;
}

void add_histories(Response& response, const Response& other) {
  response.histories += other.histories;
  const double share = static_cast<double>(other.histories) / response.histories;
  blend(response.currents, other.currents, share);
  blend(response.reactions, other.reactions, share);
  blend(response.batch_deviations, other.batch_deviations, share);
  blend(response.batch_reactions, other.batch_reactions, share);
  for (std::size_t source = 0; source < response.source_histories.size(); ++source) {
    response.source_histories[source] += other.source_histories[source];
  }
}

}  // namespace cometune::response
