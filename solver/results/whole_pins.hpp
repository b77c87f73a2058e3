#pragma once

#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::results {

/// How a piece adds to its pin. The edges of meshes cut pins into pieces, a periodic boundary puts
/// them far apart, and a sector holds some only as their images.
struct PartOfPin {
  int first = 0;      ///< the first piece of the same pin, or of an image of it, in the same layer
  double weight = 1;  ///< how often the pin has this piece or an image of it
};

/// As [mesh][pin].
std::vector<PartOfPin> parts_of_pins(const model::Problem& problem);

}  // namespace cometune::results
