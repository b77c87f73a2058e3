#pragma once

#include <vector>

#include "cometune/kernels/plan.hpp"
#include "cometune/kernels/schedule.hpp"

namespace cometune::kernels::cpu {

/// y ← β · y on the ranges.
template <typename Number>
void scale_ranges(const std::vector<Range>& ranges, Number* y, double beta, int threads);

/// A sparse map as one threaded pass: y ← α · map(x) + β · y. Sums are kept in FP64.
class MapPass {
 public:
  /// The map must outlive the pass.
  MapPass(const SparseMap& map, int threads);

  template <typename Number>
  void apply(const Number* x, Number* y, Scalars scalars) const;

 private:
  /// Transfers [first, last) of `transfers_`: all those of one output range or, for a batch, some
  /// that share a pattern and are each alone in their range.
  struct Task {
    std::size_t first = 0;
    std::size_t last = 0;
    bool is_batch = false;
  };

  template <typename Number>
  void add_up(const Task& task, const Number* x, Number* y, Scalars scalars) const;

  const SparseMap& map_;
  std::vector<bool> diagonal_;  ///< by pattern
  std::vector<Transfer> transfers_;
  std::vector<Task> tasks_;
  std::vector<Range> unreached_;
  int threads_;
};

}  // namespace cometune::kernels::cpu
