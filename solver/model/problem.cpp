#include "cometune/solver/model/problem.hpp"

#include <algorithm>

namespace cometune::model {

bool Material::fissions() const {
  return std::ranges::any_of(nu_fission, [](double value) { return value > 0; });
}

bool MeshType::fissions() const {
  return std::ranges::any_of(materials, &Material::fissions);
}

}  // namespace cometune::model
