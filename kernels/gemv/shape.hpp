#pragma once

#include "cometune/kernels/variant.hpp"

namespace cometune::kernels {

/// The digest is of how many matrices have each size and number of uses, of the sharing of vectors,
/// the alignment, the maps and the applications per update. Names, and the order of products and of
/// vectors, do not count. Nor does it matter whether batches are listed.
Shape shape_of(const Request& request);

Demand demand_of(const Request& request);

}  // namespace cometune::kernels
