#pragma once

#include <vector>

#include "cometune/solver/model/geometry/cells.hpp"
#include "cometune/solver/model/geometry/region.hpp"

// Turns questions about regions that vary along z into the plane ones that region.hpp answers.

namespace cometune::model {

/// Those of `within` outside which the region is certainly empty.
Heights heights_of(const Expression& region, Heights within);

/// The same region within some heights, without the surfaces that do not reach them.
Expression within_heights(Expression region, Heights heights);

/// A plane region that holds the region's section at each of the heights. For one height it is
/// that section.
Expression shadow(const Expression& region, Heights heights);

/// Appends the region's surfaces that vary along z.
void list_varying(const Expression& region, std::vector<Surface>& surfaces);

/// Heights at which sections show how the surfaces lie: just below and above each pole, equator and
/// level plane and each place where a sphere dips deepest into another or into a plane, and
/// between.
/// The work counts against the limit of `region`.
std::vector<double> telling_heights(const std::vector<Surface>& surfaces, Heights within,
                                    const Region& region);

/// Appends the region's other surfaces, as curves that span `box`.
void list_curves(const Expression& region, const Box& box, Curves& curves);

}  // namespace cometune::model
