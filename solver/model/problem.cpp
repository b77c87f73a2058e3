#include "cometune/solver/model/problem.hpp"

#include <algorithm>

#include "cometune/kernels/error.hpp"

namespace cometune::model {

bool Material::fissions() const {
  return std::ranges::any_of(nu_fission, [](double value) { return value > 0; });
}

bool MeshType::fissions() const {
  return outside ? outside->fissions : std::ranges::any_of(materials, &Material::fissions);
}

void require_geometry(const Problem& problem, const std::string& what) {
  if (problem.has_outside_responses()) {
    throw InputError(what + " needs materials and geometry, and this problem has only `responses`");
  }
}

}  // namespace cometune::model
