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
  for (int batch = 0; batch < batch_count; ++batch) {
    estimates_[batch].add(source, sums.batches[batch]);
  }
}

void Batches::store(Response& response) const {
  const MirrorSplit split(low_, response.mirrors);
  const std::vector<double> weights = response.grid.weights(response.grid.reference);
  const std::int64_t moments = low_.mesh_size();
  const std::int64_t height = estimates_.front().rows();
  const std::int64_t rows = height - moments;

  std::vector<double> currents(batch_count * weights.size() * split.entries());
  std::vector<double> reactions(batch_count * moments * rows);
  parallel_for(batch_count, [&](int batch, int /*thread*/) {
    std::vector<double> plain;
    for (int node = 0; node < weights.size(); ++node) {
      estimates_[batch].write_node(node, plain);
      extract_blocks(split, plain.data(), height,
                     &currents[(batch * weights.size() + node) * split.entries()]);
      for (int column = 0; column < moments; ++column) {
        for (int row = 0; row < rows; ++row) {
          reactions[(batch * moments + column) * rows + row] +=
              weights[node] * plain[column * height + moments + row];
        }
      }
    }
  });
  response.batch_deviations = less_their_mean(currents);
  response.batch_reactions = less_their_mean(reactions);
}

}  // namespace cometune::response
