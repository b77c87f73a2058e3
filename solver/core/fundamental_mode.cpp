#include "cometune/solver/core/fundamental_mode.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/solver/core/krylov_schur.hpp"

namespace cometune::core {
namespace {

/// A mesh is faint under this part of the largest inflow, plus the error of the currents.
constexpr double faint_share = 1e-3;

/// The low-order k of a region is closer than this to its full-order k.
constexpr double low_order_margin = 0.05;

std::vector<double> inflows_of(const Part& part, const Rates& rates) {
  const int per_mesh = part.problem().types.front().shape.faces() * part.problem().groups;
  std::vector<double> inflows;
  for (auto first = rates.incoming.begin(); first != rates.incoming.end(); first += per_mesh) {
    inflows.push_back(std::reduce(first, first + per_mesh));
  }
  return inflows;
}

/// Whether the currents into the meshes marked 1 die away at `k` when no others feed them.
bool die_away(Vectors& vectors, TabulatedOperator& sweep, double k, const std::vector<int>& marks,
              Span flat) {
  // A growing mode with at least this share of the flat start would keep the residual larger.
  constexpr double least_share = 1e-3;
  constexpr std::int64_t most_applications = 5000;
  const double rounding = vectors.precision() == kernels::Precision::float64 ? 1e-12 : 2e-6;

  const Groups groups = vectors.groups(marks, 2, flat.size);
  const auto keep_marked = [&](Span currents) {
    vectors.add_by_group(groups, {-1, 0}, currents, currents, currents);
  };
  const auto is_decided = [&](const RitzValue& ritz) {
    return std::fabs(ritz.residual * ritz.lambda) <
           std::max(least_share * std::fabs(1 - ritz.lambda), rounding);
  };
  keep_marked(flat);
  sweep.set_k(k);
  KrylovSchur krylov(vectors, sweep, kernels::Direction::forward, 1, keep_marked);
  return krylov.run(flat, is_decided, most_applications).lambda < 1;
}

}  // namespace

Vector flat_currents(Vectors& vectors, const Part& part, const response::Basis& basis) {
  Vector currents = vectors.zeros(std::ssize(part.meshes()) * basis.mesh_size());
  vectors.copy_runs(vectors.upload(std::vector{1.0}), currents,
                    {currents.size / basis.functions(), 1, 0, basis.functions()});
  return currents;
}

bool is_fundamental(Vectors& vectors, const Part& part, Operators& operators, KLimits limits,
                    const Mode& mode, const Rates& rates) {
  const std::vector<double> inflows = inflows_of(part, rates);
  double brightest = 0;
  double surplus = 0;
  for (const double inflow : inflows) {
    brightest = std::max(brightest, inflow);
    surplus += inflow - 0.999 * std::fabs(inflow);
  }
  // Noise does not make this much of the core negative.
  if (!(part.team().total(surplus) > 0)) {
    return false;
  }

  const double share = faint_share + std::min(mode.distance.currents_error, 0.1);
  const double faint_inflow = share * part.team().largest(brightest);
  std::vector<int> is_faint;
  bool has_faint_fuel = false;
  for (std::size_t index = 0; index < inflows.size(); ++index) {
    is_faint.push_back(int{inflows[index] < faint_inflow});
    has_faint_fuel |= is_faint.back() == 1 && part.type_of(part.meshes()[index]).fissions();
  }
  if (part.team().total(has_faint_fuel ? 1 : 0) == 0) {
    return true;
  }

  // The edges of an ordinary core are far from critical, and the low order shows that cheaply.
  const response::Basis basis(part.problem());
  return die_away(vectors, *operators.low_sweep, limits.clamp((1 - low_order_margin) * mode.k),
                  is_faint, flat_currents(vectors, part, basis.low_order())) ||
         die_away(vectors, *operators.sweep, mode.k, is_faint, flat_currents(vectors, part, basis));
}

}  // namespace cometune::core
