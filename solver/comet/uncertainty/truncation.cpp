#include "cometune/solver/comet/uncertainty/truncation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cometune/solver/comet/uncertainty/power_uncertainty.hpp"

namespace cometune::comet {
namespace {

void clear(Vectors& vectors, Span currents, const response::Basis& basis, model::Orders from) {
  const Vector zeros = vectors.zeros(currents.size / basis.functions());
  if (zeros.size == 0) {
    return;
  }
  for (const int function : basis.functions_from(from)) {
    vectors.copy_runs(zeros, vectors.part(currents, function, currents.size - function),
                      {zeros.size, 1, 1, basis.functions()});
  }
  vectors.device()->synchronize();
}

/// A polynomial has zeros where those that follow it have none, so no slice gets less than the root
/// mean square of its mesh.
void add_sizes(const Subdomain& domain, const std::vector<double>& changes,
               std::vector<double>& sizes) {
  sizes.resize(changes.size());
  std::size_t first = 0;
  for (const int mesh : domain.meshes()) {
    const auto own = std::span(changes).subspan(first, domain.type_of(mesh).slicing().count());
    const double squares = std::inner_product(own.begin(), own.end(), own.begin(), 0.0);
    for (const double change : own) {
      sizes[first++] += std::sqrt(std::max(change * change, squares / std::ssize(own)));
    }
  }
}

}  // namespace

std::optional<Truncation> truncation_of(Vectors& vectors, const Subdomain& domain,
                                        Operators& operators, NewtonStep& newton,
                                        const Mode& mode) {
  const response::Basis basis(domain.problem());
  const auto [space, angle] = basis.orders();
  if (std::min(space, angle) < 2) {
    return std::nullopt;
  }
  newton.normalise(mode.currents);
  const std::vector<double> fissions = operators.meter->fissions(mode.currents, mode.k);

  Truncation truncation;
  const auto k_change_without = [&](model::Orders from) {
    const Vector kept = vectors.copy_of(mode.currents);
    const Vector step = vectors.zeros(kept.size);
    clear(vectors, kept, basis, from);
    operators.sweep->residual(kept, mode.k, step, kernels::Direction::forward);
    clear(vectors, step, basis, from);
    const double k = mode.k * std::exp(newton.step(step, Step::only));
    vectors.combine(kept, {{1, kept}, {1, step}});
    std::vector<double> changes = operators.meter->fissions(kept, k);
    std::ranges::transform(changes, fissions, changes.begin(), std::minus());
    add_sizes(domain, relative_changes(domain, fissions, std::move(changes)), truncation.slices);
    return std::fabs(k - mode.k);
  };
  truncation.k_by_space = k_change_without({space / 2 * 2, angle + 1});
  truncation.k_by_angle = k_change_without({space + 1, angle / 2 * 2});
  return truncation;
}

}  // namespace cometune::comet
