#pragma once

#include <vector>

#include "cometune/kernels/family/accuracy.hpp"
#include "cometune/kernels/plan.hpp"
#include "cometune/kernels/schedule.hpp"

namespace cometune::kernels {

/// The ranges of the result over which errors are measured, sorted: the distinct ranges that the
/// last stage (a map, or the products) writes, and the gaps between them. They cover the result,
/// and overlap where that stage's outputs do.
std::vector<Range> output_vectors(const Workload& workload, Direction direction);

/// Host arrays of floats or doubles. In the transposed direction x has the workload's `y_size`.
struct Operands {
  Precision precision = Precision::float64;
  const void* matrices = nullptr;
  const void* x = nullptr;
  const void* y = nullptr;  ///< the result's values beforehand; unread when β is zero
};

/// Some output vectors in FP64, one after another.
struct Reference {
  std::vector<Range> vectors;
  std::vector<double> values;
  std::vector<double> magnitudes;  ///< |α| |after| |A| |before| |x| + |β| |y|
};

/// Applies the workload product by product, sharing no code with the plans. It costs, and reads,
/// only what `vectors` depend on; pass all of `output_vectors`, or a sample for a large workload.
Reference compute_reference(const Workload& workload, Direction direction, const Operands& operands,
                            Scalars scalars, std::vector<Range> vectors);

}  // namespace cometune::kernels
