#include "cometune/solver/comet/eigen/fundamental_mode.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/solver/comet/eigen/weak_region.hpp"
#include "cometune/solver/comet/operators/rate_meter.hpp"
#include "cometune/solver/linalg/krylov_schur.hpp"

namespace cometune::comet {
namespace {

/// Whether the inflows that are negative stay under the floor of what is resolved.
bool is_positive(const std::vector<double>& incoming, int faces) {
  double surplus = 0;
  for (auto first = incoming.begin(); first != incoming.end(); first += faces) {
    const double inflow = std::reduce(first, first + faces);
    surplus += inflow - (1 - power_floor) * std::fabs(inflow);
  }
  return surplus > 0;
}

double rounding_of(const Vectors& vectors) {
  return vectors.precision() == kernels::Precision::float64 ? 1e-13 : 2e-6;
}

/// What a sweep multiplies the currents into the weak region by, when no others feed them.
linalg::RitzValue growth_in(const WeakRegion& region, Vectors& vectors, const Subdomain& domain,
                            TabulatedOperator& sweep) {
  constexpr std::int64_t most_applications = 5000;

  const std::ptrdiff_t faces = domain.problem().types.front().shape.faces();
  std::vector<int> marks;
  for (const int mesh : domain.meshes()) {
    const auto first = region.marks.begin() + mesh * faces;
    marks.insert(marks.end(), first, first + faces);
  }
  const Vector start = flat_currents(vectors, domain, response::Basis(domain.problem()));
  const Groups groups = vectors.groups(marks, 2, start.size);
  const auto keep_marked = [&](Span currents) {
    vectors.add_by_group(groups, {-1, 0}, currents, currents, currents);
  };
  // A growing mode that holds a resolved share of the flat start would keep the residual larger.
  const auto is_decided = [&](const linalg::RitzValue& ritz) {
    return std::fabs(ritz.residual * ritz.lambda) <
           std::max(power_floor * std::fabs(1 - ritz.lambda), rounding_of(vectors));
  };
  keep_marked(start);
  const auto sweep_within = [&](Span x, Span y) {
    sweep.apply(x, y);
    keep_marked(y);
  };
  return linalg::KrylovSchur(vectors, sweep_within, 1).run(start, {is_decided, most_applications});
}

}  // namespace

Vector flat_currents(Vectors& vectors, const Subdomain& domain, const response::Basis& basis) {
  Vector currents = vectors.zeros(std::ssize(domain.meshes()) * basis.mesh_size());
  vectors.copy_runs(vectors.upload(std::vector{1.0}), currents,
                    {currents.size / basis.functions(), 1, 0, basis.functions()});
  return currents;
}

ModeVerdict judge_mode(Vectors& vectors, const Subdomain& domain, TabulatedOperator& sweep,
                       const Mode& mode, const Crossings& crossings) {
  if (!is_positive(crossings.incoming, domain.problem().types.front().shape.faces())) {
    return {.is_higher_mode = true};
  }
  const std::optional<WeakRegion> region =
      find_weak_region(domain.problem(), crossings, mode.error.currents_error);
  if (!region) {
    return {};
  }

  sweep.set_k(mode.k);
  const linalg::RitzValue growth = growth_in(*region, vectors, domain, sweep);
  // The mode's own growth is 1 only to within its imbalance. Currents that all leak have none.
  const double doubt = region->core_imbalance +
                       (growth.lambda == 0 ? 0 : std::fabs(growth.residual * growth.lambda));
  if (growth.lambda > 1 + 2 * doubt + rounding_of(vectors)) {
    return {.is_higher_mode = true};
  }
  return {false, 1 - growth.lambda - doubt, region->imbalance, region->brightness};
}

}  // namespace cometune::comet
