#include "cometune/solver/comet/response/batches.hpp"

#include "cometune/base/threads.hpp"

namespace cometune::response {
namespace {

/// `values` holds one batch after another. Their deviations are written `stride` apart.
void subtract_mean(const std::vector<double>& values, std::size_t stride, float* deviations) {
  const std::size_t size = values.size() / batch_count;
  std::vector<double> mean(size);
  for (std::size_t start = 0; start < values.size(); start += size) {
    for (std::size_t entry = 0; entry < size; ++entry) {
      mean[entry] += values[start + entry] / batch_count;
    }
  }
  for (std::size_t start = 0; start < values.size(); start += size, deviations += stride) {
    for (std::size_t entry = 0; entry < size; ++entry) {
      deviations[entry] = static_cast<float>(values[start + entry] - mean[entry]);
    }
  }
}

}  // namespace

Batches::Batches(const SamplingTask& task)
    : low_(task.basis.low_order()),
      estimates_(batch_count, Estimate(task.type, low_, task.batch_layout(), task.ratios())) {}

void Batches::add(const Source& source, const SourceSums& sums) {
  parallel_for(batch_count, [&](int batch, int /*thread*/) {
    estimates_[batch].add(source, sums.batches[batch]);
  });
}

std::vector<float> Batches::current_deviations(const KGrid& grid, Mirrors mirrors) const {
  const MirrorSplit split(low_, mirrors);
  const std::size_t size = grid.size() * split.entries();
  std::vector<double> currents(batch_count * size);
  parallel_for(batch_count, [&](int batch, int /*thread*/) {
    for (int node = 0; node < grid.size(); ++node) {
      estimates_[batch].write_currents(node, split,
                                       &currents[batch * size + node * split.entries()]);
    }
  });
  std::vector<float> deviations(currents.size());
  subtract_mean(currents, size, deviations.data());
  return deviations;
}

std::vector<float> Batches::reaction_deviations(const KGrid& grid) const {
  const std::vector<double> weights = grid.weights(grid.reference);
  const std::size_t rows = estimates_.front().reaction_count();
  const std::size_t size = low_.mesh_size() * rows;
  std::vector<float> deviations(batch_count * size);
  parallel_for(low_.mesh_size(), [&](int moment, int /*thread*/) {
    std::vector<double> reactions(batch_count * rows);
    for (int batch = 0; batch < batch_count; ++batch) {
      for (int node = 0; node < grid.size(); ++node) {
        estimates_[batch].add_reactions(node, moment, weights[node], &reactions[batch * rows]);
      }
    }
    subtract_mean(reactions, size, &deviations[moment * rows]);
  });
  return deviations;
}

}  // namespace cometune::response
