#include "cometune/kernels/user/batching.hpp"

#include <algorithm>
#include <tuple>

namespace cometune::kernels::user {
namespace {

struct UsedMatrix {
  Matrix matrix;
  std::vector<const Product*> products;

  /// What all of a batch have in common.
  auto kind() const {
    return std::tuple(matrix.rows, matrix.columns, matrix.leading_dimension, products.size());
  }
};

/// Those that can share a batch follow one another.
std::vector<UsedMatrix> used_matrices(const Workload& workload) {
  std::vector<UsedMatrix> used(workload.matrices.size());
  for (const Product& product : workload.products) {
    used[product.matrix].matrix = workload.matrices[product.matrix];
    used[product.matrix].products.push_back(&product);
  }
  std::erase_if(used, [](const UsedMatrix& one) { return span_of(one.matrix) == 0; });
  std::ranges::stable_sort(
      used, {}, [](const UsedMatrix& one) { return std::pair(one.kind(), one.matrix.offset); });
  return used;
}

std::vector<Batch> join_into_batches(const std::vector<UsedMatrix>& used) {
  std::vector<Batch> batches;
  for (std::size_t index = 0; index < used.size(); ++index) {
    const Matrix& matrix = used[index].matrix;
    if (index > 0 && used[index].kind() == used[index - 1].kind()) {
      Batch& batch = batches.back();
      const std::int64_t step = matrix.offset - used[index - 1].matrix.offset;
      // The second matrix sets the step.
      if (step > 0 && (batch.count == 1 || step == batch.step)) {
        batch.step = step;
        ++batch.count;
        continue;
      }
    }
    batches.push_back({matrix.rows, matrix.columns, 1, std::ssize(used[index].products),
                       matrix.leading_dimension, span_of(matrix), matrix.offset});
  }
  return batches;
}

/// The maps, in order, from x to the batches' inputs or from y to their outputs.
std::vector<SparseMap> maps_to_batches(const Workload& workload,
                                       const std::vector<UsedMatrix>& used, bool from_x) {
  std::vector<SparseMap> maps;
  if (const std::optional<SparseMap>& own = from_x ? workload.before : workload.after) {
    maps.push_back(from_x ? *own : transposed(*own));
  }
  SparseMap gather{from_x ? workload.input_size() : workload.output_size()};
  Identities identities(gather);
  bool moves = false;
  for (const auto& [matrix, products] : used) {
    const std::int32_t size = from_x ? matrix.columns : matrix.rows;
    for (const Product* product : products) {
      const std::int64_t from = from_x ? product->from : product->to;
      gather.transfers.push_back({identities.of_size(size), from, gather.output_size});
      moves = moves || from != gather.output_size;
      gather.output_size += size;
    }
  }
  if (moves || gather.output_size != gather.input_size) {
    maps.push_back(std::move(gather));
  }
  return maps;
}

}  // namespace

std::vector<DirectedBatch> batches_for(const Request& request) {
  return directed(request.batches().empty() ? join_into_batches(used_matrices(request.workload()))
                                            : request.batches(),
                  request.direction());
}

Surroundings surroundings_of(const Request& request) {
  if (!request.batches().empty()) {
    return {};
  }
  const Workload& workload = request.workload();
  const std::vector<UsedMatrix> used = used_matrices(workload);
  const bool is_forward = request.direction() == Direction::forward;
  Surroundings maps{maps_to_batches(workload, used, is_forward)};
  for (const SparseMap& map : maps_to_batches(workload, used, !is_forward)) {
    maps.after.insert(maps.after.begin(), transposed(map));
  }
  return maps;
}

}  // namespace cometune::kernels::user
