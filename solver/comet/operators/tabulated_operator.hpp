#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "cometune/solver/comet/operators/planner.hpp"
#include "cometune/solver/comet/response/k_grid.hpp"
#include "cometune/solver/linalg/linear_operator.hpp"

namespace cometune::comet {

/// One mesh type's matrices at each node of its grid.
struct Table {
  const response::KGrid& grid;
  std::span<const double> values;
};

struct UploadedTable {
  response::KGrid grid;
  std::shared_ptr<const Vector> values;
};

/// A workload whose matrices depend on k. Its tables live on the device and are interpolated there.
class TabulatedOperator {
 public:
  /// The planner must have planned. It serves one operator at a time. Each application first calls
  /// `poll`, which may throw to stop the iteration.
  TabulatedOperator(Vectors& vectors, const Planner& planner, std::function<void()> poll = {});

  /// Tables follow one another as the matrices do in the workload.
  void add(UploadedTable table);
  void upload(const Table& table) {
    add({table.grid, std::make_shared<Vector>(vectors_.upload(table.values))});
  }

  void set_k(double k);

  /// Makes this operator its own derivative with respect to ln k, until the next `set_k`.
  void set_slope(double k);

  /// y ← α · operator · x + β · y, or the same with the transpose.
  void apply(Span x, Span y, kernels::Direction direction = kernels::Direction::forward,
             kernels::Scalars scalars = {});

  /// result ← operator(k) · x − x
  void residual(Span x, double k, Span result, kernels::Direction direction);

  /// Follows this operator's later changes of k.
  linalg::LinearOperator linear_operator(
      kernels::Direction direction = kernels::Direction::forward) {
    return [this, direction](Span x, Span y) { apply(x, y, direction); };
  }

  Span matrices() const { return matrices_; }
  std::int64_t x_size() const { return x_size_; }
  std::int64_t y_size() const { return y_size_; }
  std::int64_t applications() const { return applications_; }

 private:
  struct DeviceTable : UploadedTable {
    Span matrices;
  };

  void interpolate(const DeviceTable& table, const std::vector<double>& weights, double factor);

  Vectors& vectors_;
  std::int64_t x_size_;
  std::int64_t y_size_;
  Vector matrices_;
  std::vector<DeviceTable> tables_;
  std::int64_t tabulated_ = 0;  ///< numbers of the matrices that have a table
  std::shared_ptr<kernels::Plan> plan_;
  std::function<void()> poll_;
  double k_ = 0;  ///< that the matrices hold; 0 if none
  std::int64_t applications_ = 0;
};

}  // namespace cometune::comet
