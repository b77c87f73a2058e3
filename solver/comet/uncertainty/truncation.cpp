#include "cometune/solver/comet/uncertainty/truncation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/base/large_vector.hpp"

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
void add_sizes(const MeshChange& change, std::vector<double>& sizes) {
  std::vector<double> squares(change.before.size());
  for (std::size_t slice = 0; slice < squares.size(); ++slice) {
    squares[slice] = std::pow(change.relative(change.before[slice], change.after[slice]), 2);
  }
  const double sum = std::reduce(squares.begin(), squares.end());
  for (std::size_t slice = 0; slice < squares.size(); ++slice) {
    sizes[change.first_slice + slice] +=
        std::sqrt(std::max(squares[slice], sum / std::ssize(squares)));
  }
}

}  // namespace

std::optional<Truncation> truncation_of(Vectors& vectors, const Subdomain& domain,
                                        Operators& operators, NewtonStep& newton, const Mode& mode,
                                        const PowerChanges& changes) {
  const response::Basis basis(domain.problem());
  const auto [space, angle] = basis.orders();
  if (std::min(space, angle) < 2) {
    return std::nullopt;
  }
  Truncation truncation;
  truncation.slices = large_vector<double>(changes.slices());
  const auto k_change_without = [&](model::Orders from) {
    const Vector kept = vectors.copy_of(mode.currents);
    const Vector step = vectors.zeros(kept.size);
    clear(vectors, kept, basis, from);
    operators.sweep->residual(kept, mode.k, step, kernels::Direction::forward);
    clear(vectors, step, basis, from);
    const double k = mode.k * std::exp(newton.step(step, Step::only));
    vectors.combine(kept, {{1, kept}, {1, step}});
    changes.compare(operators.meter->reactions(kept, k),
                    [&](const MeshChange& change) { add_sizes(change, truncation.slices); });
    return std::fabs(k - mode.k);
  };
  truncation.k_by_space = k_change_without({space / 2 * 2, angle + 1});
  truncation.k_by_angle = k_change_without({space + 1, angle / 2 * 2});
  return truncation;
}

}  // namespace cometune::comet
