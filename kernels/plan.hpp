#pragma once

#include <cstddef>

#include "cometune/base/device.hpp"

namespace cometune::kernels {

/// y ← α · (operator · x) + β · y. As in BLAS, y is not read when β is zero.
struct Scalars {
  double alpha = 1;
  double beta = 0;
};

/// A variant and its settings, prepared for one workload on one device.
///
/// Pointers are to that device's memory and to numbers of the accuracy class's precision; they
/// need only that type's alignment. x and y do not overlap. Calls are queued on the stream. A plan
/// serves one stream at a time, and gives the same bits for the same input on every run.
class Plan {
 public:
  virtual ~Plan() = default;

  /// Takes new matrices. The plan may pack a copy or read them in place, so the buffer must stay
  /// alive and unchanged for as long as applications follow this call.
  virtual void update_matrices(const void* matrices, Stream stream = nullptr) = 0;

  virtual void apply(const void* x, void* y, Scalars scalars = {}, Stream stream = nullptr) = 0;

  /// x ← α · (operatorᵀ · y) + β · x. What this needs is prepared on its first use.
  virtual void apply_transposed(const void* y, void* x, Scalars scalars = {},
                                Stream stream = nullptr) = 0;

  /// Lets the plan make those preparations now, so that another thread can see to them.
  virtual void prepare_transposed() {}

  /// Device memory that the plan itself holds now.
  virtual std::size_t bytes() const = 0;
};

}  // namespace cometune::kernels
