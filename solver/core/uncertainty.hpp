#pragma once

#include <vector>

#include "cometune/kernels/workload.hpp"
#include "cometune/solver/core/solution.hpp"
#include "cometune/solver/core/tabulated_operator.hpp"
#include "cometune/solver/response/response.hpp"

namespace cometune::core {

/// The variance of k that each response's noise causes, to first order:
///
///   δk = −(J† · M δR J) / (J† · M dR/dk J)
///
/// with δR the deviation of one batch of one mesh type. All meshes of a type feel the same δR, so
/// their noise does not average out. The low-order moments carry nearly all of it, and are used
/// alone: `workload`, `tables`, `forward` and `adjoint` are those of the low-order problem.
std::vector<double> k_variances(const kernels::Workload& workload, const std::vector<Table>& tables,
                                const response::Library& library,
                                const std::vector<double>& forward,
                                const std::vector<double>& adjoint, double k);

/// The size of the error in k from interpolating the responses.
double interpolation_sigma(const response::Library& library, double k);

/// By mesh type, the histories that bring the σ of k down to `target` with the fewest in all.
/// Throws InputError if no number would.
std::vector<std::int64_t> histories_for(double target, const Solution& solution,
                                        const response::Library& library);

}  // namespace cometune::core
