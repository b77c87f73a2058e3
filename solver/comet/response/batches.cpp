#include "cometune/solver/comet/response/batches.hpp"

#include "cometune/base/threads.hpp"

namespace cometune::response {
namespace {

/// `values` holds one batch after another.
std::vector<float> less_their_mean(const std::vector<double>& values) {
  const std::size_t size = values.size() / batch_count;
  std::vector<double> mean(size);
  for (std::size_t start = 0; start < values.size(); start += size) {
    for (std::size_t entry = 0; entry < size; ++entry) {
      mean[entry] += values[start + entry] / batch_count;
    }
  }
  std::vector<float> deviations(values.size());
  for (std::size_t start = 0; start < values.size(); start += size) {
    for (std::size_t entry = 0; entry < size; ++entry) {
      deviations[start + entry] = static_cast<float>(values[start + entry] - mean[entry]);
    }
  }
  return deviations;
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
  return less_their_mean(currents);
}

std::vector<float> Batches::reaction_deviations(const KGrid& grid, Mirrors mirrors,
                                                const MirrorSplit& rows) const {
  const std::vector<double> weights = grid.weights(grid.reference);
  const MirrorSplit columns(low_, mirrors);
  const std::size_t size = columns.entries(rows);
  std::vector<double> reactions(batch_count * size);
  parallel_for(batch_count, [&](int batch, int /*thread*/) {
    std::vector<double> at_node(size);
    for (int node = 0; node < grid.size(); ++node) {
      estimates_[batch].write_reactions(node, rows, columns, at_node.data());
      for (std::size_t entry = 0; entry < size; ++entry) {
        reactions[batch * size + entry] += weights[node] * at_node[entry];
      }
    }
  });
  return less_their_mean(reactions);
}

}  // namespace cometune::response
