#pragma once

#include <vector>

#include "cometune/kernels/workload.hpp"
#include "cometune/solver/core/responses.hpp"
#include "cometune/solver/core/solution.hpp"
#include "cometune/solver/core/tabulated_operator.hpp"

namespace cometune::core {

/// The variance of k that each response's noise causes, to first order:
///
///   δk = −(J† · M δR J) / (J† · M dR/dk J)
///
/// with δR the deviation of one batch of one mesh type. All meshes of a type feel the same δR, so
/// their noise does not average out. The low-order moments carry nearly all of it, and are used
/// alone: `workload` and `modes` are the whole core's low-order ones, and `tables` the part's.
std::vector<double> k_variances(const Part& part, const kernels::Workload& workload,
                                const std::vector<Table>& tables, const Responses& responses,
                                const LowOrderState& modes, double k);

/// The size of the error in k from interpolating the responses.
double interpolation_sigma(const Responses& responses, double k);

/// By mesh type, the histories that bring the σ of k down to `target` with the fewest in all.
/// Throws InputError if no number would.
std::vector<std::int64_t> histories_for(double target, const Solution& solution,
                                        const Responses& responses);

}  // namespace cometune::core
