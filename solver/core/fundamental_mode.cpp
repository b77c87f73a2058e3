#include "cometune/solver/core/fundamental_mode.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/solver/core/krylov_schur.hpp"
#include "cometune/solver/core/outskirts.hpp"

namespace cometune::core {
namespace {

/// Noise does not make a two-thousandth of the meshes' inflow negative.
bool is_positive(const std::vector<double>& incoming, int faces) {
  double surplus = 0;
  for (auto first = incoming.begin(); first != incoming.end(); first += faces) {
    const double inflow = std::reduce(first, first + faces);
    surplus += inflow - 0.999 * std::fabs(inflow);
  }
  return surplus > 0;
}

double rounding_of(const Vectors& vectors) {
  return vectors.precision() == kernels::Precision::float64 ? 1e-13 : 2e-6;
}

/// What a sweep multiplies the currents into the outskirts by, when no others feed them.
RitzValue growth_in(const Outskirts& outskirts, Vectors& vectors, const Part& part,
                    TabulatedOperator& sweep) {
  // A growing mode with at least this share of the flat start would keep the residual larger.
  constexpr double least_share = 1e-3;
  constexpr std::int64_t most_applications = 5000;

  const std::ptrdiff_t faces = part.problem().types.front().shape.faces();
  std::vector<int> marks;
  for (const int mesh : part.meshes()) {
    const auto first = outskirts.marks.begin() + mesh * faces;
    marks.insert(marks.end(), first, first + faces);
  }
  const Vector start = flat_currents(vectors, part, response::Basis(part.problem()));
  const Groups groups = vectors.groups(marks, 2, start.size);
  const auto keep_marked = [&](Span currents) {
    vectors.add_by_group(groups, {-1, 0}, currents, currents, currents);
  };
  const auto is_decided = [&](const RitzValue& ritz) {
    return std::fabs(ritz.residual * ritz.lambda) <
           std::max(least_share * std::fabs(1 - ritz.lambda), rounding_of(vectors));
  };
  keep_marked(start);
  KrylovSchur krylov(vectors, sweep, kernels::Direction::forward, 1, keep_marked);
  return krylov.run(start, is_decided, most_applications);
}

}  // namespace

Vector flat_currents(Vectors& vectors, const Part& part, const response::Basis& basis) {
  Vector currents = vectors.zeros(std::ssize(part.meshes()) * basis.mesh_size());
  vectors.copy_runs(vectors.upload(std::vector{1.0}), currents,
                    {currents.size / basis.functions(), 1, 0, basis.functions()});
  return currents;
}

ModeVerdict judge_mode(Vectors& vectors, const Part& part, TabulatedOperator& sweep,
                       const Mode& mode, const Crossings& crossings) {
  if (!is_positive(crossings.incoming, part.problem().types.front().shape.faces())) {
    return {.is_higher_mode = true};
  }
  const std::optional<Outskirts> outskirts =
      find_outskirts(part.problem(), crossings, mode.distance.currents_error);
  if (!outskirts) {
    return {};
  }

  sweep.set_k(mode.k);
  const RitzValue growth = growth_in(*outskirts, vectors, part, sweep);
  // The mode's own growth is 1 only to within its imbalance. Currents that all leak have none.
  const double doubt = outskirts->core_imbalance +
                       (growth.lambda == 0 ? 0 : std::fabs(growth.residual * growth.lambda));
  if (growth.lambda > 1 + 2 * doubt + rounding_of(vectors)) {
    return {.is_higher_mode = true};
  }
  const double margin = 1 - growth.lambda - doubt;
  const double sharing_error = margin > outskirts->imbalance ? outskirts->imbalance / margin : 1;
  return {.margin = margin,
          .sharing_error = sharing_error,
          .powers_error = std::min(1.0, sharing_error / outskirts->brightness)};
}

}  // namespace cometune::core
