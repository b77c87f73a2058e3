#pragma once

#include "cometune/kernels/family/family.hpp"
#include "cometune/kernels/workload.hpp"

namespace cometune::kernels {

/// The digest is of how many matrices have each size and number of uses, of the sharing of vectors,
/// the alignment, the maps and the applications per update. Names, and the order of products and of
/// vectors, do not count.
Shape shape_of(const Workload& workload);

Demand demand_of(const Workload& workload, Precision precision);

}  // namespace cometune::kernels
