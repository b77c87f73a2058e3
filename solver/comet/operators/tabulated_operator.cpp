#include "cometune/solver/comet/operators/tabulated_operator.hpp"

#include <utility>

#include "cometune/base/error.hpp"

namespace cometune::comet {

TabulatedOperator::TabulatedOperator(Vectors& vectors, const Planner& planner,
                                     std::function<void()> poll)
    : vectors_(vectors),
      x_size_(planner.x_size()),
      y_size_(planner.y_size()),
      matrices_(vectors.zeros(planner.matrices_size())),
      plan_(planner.joined()),
      poll_(std::move(poll)) {}

void TabulatedOperator::add(UploadedTable table) {
  const std::int64_t size = table.values->size / table.grid.size();
  tables_.push_back({std::move(table), vectors_.part(matrices_, tabulated_, size)});
  tabulated_ += size;
}

void TabulatedOperator::set_k(double k) {
  if (k == k_) {
    return;
  }
  for (const DeviceTable& table : tables_) {
    if (k_ == 0 || table.grid.size() > 1) {
      interpolate(table, table.grid.weights(k), 1);
    }
  }
  plan_->update_matrices(matrices_.data);
  k_ = k;
}

void TabulatedOperator::set_slope(double k) {
  for (const DeviceTable& table : tables_) {
    interpolate(table, table.grid.slope_weights(k), k);
  }
  plan_->update_matrices(matrices_.data);
  k_ = 0;
}

void TabulatedOperator::apply(Span x, Span y, kernels::Direction direction,
                              kernels::Scalars scalars) {
  COMETUNE_ASSERT(tabulated_ == matrices_.size);
  if (poll_) {
    poll_();
  }
  ++applications_;
  if (direction == kernels::Direction::forward) {
    plan_->apply(x.data, y.data, scalars);
  } else {
    plan_->apply_transposed(x.data, y.data, scalars);
  }
}

void TabulatedOperator::residual(Span x, double k, Span result, kernels::Direction direction) {
  set_k(k);
  vectors_.copy(x, result);
  apply(x, result, direction, {.alpha = 1, .beta = -1});
}

void TabulatedOperator::interpolate(const DeviceTable& table, const std::vector<double>& weights,
                                    double factor) {
  const std::int64_t size = table.matrices.size;
  std::vector<linalg::Term> terms;
  terms.reserve(weights.size());
  for (std::int64_t node = 0; node < weights.size(); ++node) {
    terms.push_back({factor * weights[node], vectors_.part(*table.values, node * size, size)});
  }
  vectors_.combine(table.matrices, terms);
}

}  // namespace cometune::comet
