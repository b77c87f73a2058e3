#pragma once

#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::results {

/// For each piece of a pin, as [mesh][pin], the first piece of the same pin in the same layer. The
/// edges of meshes cut pins into pieces, and a periodic boundary puts them far apart.
std::vector<int> first_pieces(const model::Problem& problem);

}  // namespace cometune::results
