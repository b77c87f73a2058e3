#include "cometune/solver/core/power_uncertainty.hpp"

#include <cmath>
#include <numeric>

#include "cometune/kernels/registry.hpp"
#include "cometune/solver/core/front_end.hpp"

namespace cometune::core {
namespace {

using response::batch_count;

/// One batch's share of a stored array.
std::vector<double> of_batch(const std::vector<float>& all, int batch, std::size_t size) {
  const std::span<const float> part = std::span(all).subspan(batch * size, size);
  return {part.begin(), part.end()};
}

/// What one batch's deviations do to the low-order moments of the answer.
class Deviations {
 public:
  Deviations(Vectors& vectors, const model::Problem& problem, const response::Library& library,
             const Operators& operators)
      : vectors_(vectors),
        problem_(problem),
        library_(library),
        low_tables_(operators.low_tables),
        basis_(response::Basis(problem).low_order()),
        sweep_(operators.low_sweep->request()),
        reactions_(reaction_workload(problem, basis_), vectors.device(), sweep_.accuracy()) {}

  Vector of_currents(int batch, Span currents, double k) {
    TabulatedOperator change(vectors_, sweep_, kernels::default_candidate(sweep_));
    for (std::size_t type = 0; type < library_.size(); ++type) {
      const std::size_t size = low_tables_[type].values.size();
      change.add({library_[type].grid, of_batch(library_[type].batch_deviations, batch, size)});
    }
    return apply(change, currents, k);
  }

  std::vector<double> of_fissions(int batch, Span currents, double k) {
    TabulatedOperator change(vectors_, reactions_, kernels::default_candidate(reactions_));
    for (std::size_t type = 0; type < library_.size(); ++type) {
      const std::size_t rows = response::reaction_rows(problem_.types[type]).count();
      change.add({{}, of_batch(library_[type].batch_reactions, batch, rows * basis_.mesh_size())});
    }
    return fissions_in(problem_, vectors_.download(apply(change, currents, k)));
  }

 private:
  Vector apply(TabulatedOperator& change, Span currents, double k) {
    Vector result = vectors_.zeros(change.workload().y_size);
    change.set_k(k);
    change.apply(currents, result);
    vectors_.device()->synchronize();
    return result;
  }

  Vectors& vectors_;
  const model::Problem& problem_;
  const response::Library& library_;
  const std::vector<Table>& low_tables_;
  response::Basis basis_;
  kernels::Request sweep_;
  kernels::Request reactions_;
};

/// Adds the squares of one batch's relative changes.
void add_squares(const model::Problem& problem, const std::vector<double>& fissions,
                 const std::vector<double>& changes, PowerNoise& noise) {
  // Powers are scaled to a fixed total, so what all pins share is no change.
  const double shared =
      std::reduce(changes.begin(), changes.end()) / std::reduce(fissions.begin(), fissions.end());
  const auto square = [&](double change, double value) {
    return value == 0 ? 0 : std::pow(change / value - shared, 2);
  };
  std::size_t pin = 0;
  for (std::size_t mesh = 0; mesh < problem.meshes.size(); ++mesh) {
    double mesh_change = 0;
    double mesh_fissions = 0;
    for (const std::size_t end = pin + problem.types[problem.meshes[mesh].type].pins.size();
         pin < end; ++pin) {
      noise.pins[pin] += square(changes[pin], fissions[pin]);
      mesh_change += changes[pin];
      mesh_fissions += fissions[pin];
    }
    noise.meshes[mesh] += square(mesh_change, mesh_fissions);
  }
}

}  // namespace

PowerNoise power_noise(Vectors& vectors, const model::Problem& problem,
                       const response::Library& library, Operators& operators, Corrector& corrector,
                       const Mode& mode) {
  corrector.normalise(mode.currents);
  const Vector low_currents = corrector.lowered(mode.currents);
  const std::vector<double> fissions = operators.meter->fissions(mode.currents, mode.k);
  Deviations deviations(vectors, problem, library, operators);
  PowerNoise noise{std::vector<double>(fissions.size()),
                   std::vector<double>(problem.meshes.size())};

  for (int batch = 0; batch < batch_count; ++batch) {
    const Vector moved = corrector.raised(deviations.of_currents(batch, low_currents, mode.k));
    const double log_k_step = corrector.step(moved);
    vectors.combine(moved, {{1, moved}, {1, mode.currents}});
    const std::vector<double> tilted =
        operators.meter->fissions(moved, mode.k * std::exp(log_k_step));
    std::vector<double> changes = deviations.of_fissions(batch, low_currents, mode.k);
    for (std::size_t pin = 0; pin < changes.size(); ++pin) {
      changes[pin] += tilted[pin] - fissions[pin];
    }
    add_squares(problem, fissions, changes, noise);
  }
  for (std::vector<double>* squares : {&noise.pins, &noise.meshes}) {
    for (double& value : *squares) {
      value = std::sqrt(value / (batch_count * (batch_count - 1)));
    }
  }
  return noise;
}

}  // namespace cometune::core
