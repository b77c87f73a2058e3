#pragma once

#include <map>
#include <string>

#include "cometune/kernels/workload.hpp"

namespace cometune::profiles {

/// What decides which kernel is fastest on a workload. Names, and the order of products and of
/// vectors, do not.
struct Shape {
  /// Of how many matrices have each size and number of uses, of the sharing of vectors, the
  /// alignment, the maps and the applications per update.
  std::string digest;
  /// Coarse figures on a scale of doublings, for finding a neighbour.
  std::map<std::string, double> features;
};

Shape shape_of(const kernels::Workload& workload);

/// Roughly the number of doublings between two shapes; infinite if their features differ in kind.
double distance(const Shape& first, const Shape& second);

/// 0 if the matrices never change.
double updates_per_application(const Shape& shape);

}  // namespace cometune::profiles
