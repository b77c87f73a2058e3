#include "cometune/solver/comet/uncertainty/power_uncertainty.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "cometune/solver/comet/operators/front_end.hpp"

namespace cometune::comet {
namespace {

using response::batch_count;

/// The batches that make one sample.
struct Sample {
  int first = 0;
  int count = 0;

  /// Their mean, of an array that holds `size` numbers for each batch.
  std::vector<double> mean_of(const std::vector<float>& all, std::size_t size) const {
    std::vector<double> mean(size);
    for (int batch = first; batch < first + count; ++batch) {
      for (std::size_t index = 0; index < size; ++index) {
        mean[index] += static_cast<double>(all[batch * size + index]) / count;
      }
    }
    return mean;
  }
};

/// What one sample's deviations do to the low-order moments of the answer.
class Deviations {
 public:
  Deviations(Vectors& vectors, const Subdomain& domain, const Responses& responses,
             const Operators& operators)
      : vectors_(vectors),
        domain_(domain),
        responses_(responses),
        low_tables_(operators.low_tables),
        basis_(response::Basis(domain.problem()).low_order()) {
    sweep_.prepare(operators.low_job, domain, vectors.device());
    sweep_.plan();
    reactions_.prepare({reaction_workload(domain.problem(), basis_), operators.low_job.accuracy},
                       domain, vectors.device());
    reactions_.plan();
  }

  Vector of_currents(Sample sample, Span currents, double k) {
    TabulatedOperator change(vectors_, sweep_);
    for (std::size_t index = 0; index < low_tables_.size(); ++index) {
      const response::Response& response = *responses_[domain_.types()[index]];
      const std::size_t size = low_tables_[index].values.size();
      change.upload({response.grid, sample.mean_of(response.batch_deviations, size)});
    }
    return apply(change, currents, k);
  }

  std::vector<double> of_fissions(Sample sample, Span currents, double k) {
    TabulatedOperator change(vectors_, reactions_);
    for (const int type : domain_.types()) {
      const std::size_t rows = response::reaction_rows(domain_.problem().types[type]).count();
      change.upload(
          {{}, sample.mean_of(responses_[type]->batch_reactions, rows * basis_.mesh_size())});
    }
    return fissions_in(domain_, vectors_.download(apply(change, currents, k)));
  }

 private:
  Vector apply(TabulatedOperator& change, Span currents, double k) {
    Vector result = vectors_.zeros(change.y_size());
    change.set_k(k);
    change.apply(currents, result);
    vectors_.device()->synchronize();
    return result;
  }

  Vectors& vectors_;
  const Subdomain& domain_;
  const Responses& responses_;
  const std::vector<Table>& low_tables_;
  response::Basis basis_;
  Planner sweep_;
  Planner reactions_;
};

std::vector<double> by_pin(const Subdomain& domain, const std::vector<double>& by_slice) {
  std::vector<double> sums;
  const double* values = by_slice.data();
  for (const int mesh : domain.meshes()) {
    values = domain.type_of(mesh).slicing().append_pin_sums(values, sums);
  }
  return sums;
}

/// Powers are scaled to a fixed total, so what all pins share is no change.
double shared_change(const Subdomain& domain, const std::vector<double>& fissions,
                     const std::vector<double>& changes) {
  std::array sums{std::reduce(changes.begin(), changes.end()),
                  std::reduce(fissions.begin(), fissions.end())};
  domain.comm().sum(sums);
  return sums[0] / sums[1];
}

/// Adds the squares of one sample's relative changes.
void add_squares(const Subdomain& domain, const std::vector<double>& fissions,
                 const std::vector<double>& changes, results::PowerNoise& noise) {
  const double shared = shared_change(domain, fissions, changes);
  const auto square = [&](double change, double value) {
    return value == 0 ? 0 : std::pow(change / value - shared, 2);
  };
  noise.slices.resize(fissions.size());
  for (std::size_t slice = 0; slice < fissions.size(); ++slice) {
    noise.slices[slice] += square(changes[slice], fissions[slice]);
  }
  const std::vector<double> pin_changes = by_pin(domain, changes);
  const std::vector<double> pin_fissions = by_pin(domain, fissions);
  noise.pins.resize(pin_fissions.size());
  std::size_t pin = 0;
  for (std::size_t mesh = 0; mesh < domain.meshes().size(); ++mesh) {
    double mesh_change = 0;
    double mesh_fissions = 0;
    for (const std::size_t end = pin + domain.type_of(domain.meshes()[mesh]).pins.size(); pin < end;
         ++pin) {
      noise.pins[pin] += square(pin_changes[pin], pin_fissions[pin]);
      mesh_change += pin_changes[pin];
      mesh_fissions += pin_fissions[pin];
    }
    noise.meshes[mesh] += square(mesh_change, mesh_fissions);
  }
}

}  // namespace

results::PowerNoise power_noise(Vectors& vectors, const Subdomain& domain,
                                const Responses& responses, Operators& operators,
                                NewtonStep& newton, const Mode& mode, int samples) {
  newton.normalise(mode.currents);
  const Vector low_currents = newton.lowered(mode.currents);
  const std::vector<double> fissions = operators.meter->fissions(mode.currents, mode.k);
  Deviations deviations(vectors, domain, responses, operators);
  results::PowerNoise noise{.meshes = std::vector<double>(domain.meshes().size())};

  const int merged = batch_count / samples;
  for (Sample sample{0, merged}; sample.first < batch_count; sample.first += merged) {
    const Vector moved = newton.raised(deviations.of_currents(sample, low_currents, mode.k));
    const double log_k_step = newton.step(moved, Step::only);
    vectors.combine(moved, {{1, moved}, {1, mode.currents}});
    const std::vector<double> tilted =
        operators.meter->fissions(moved, mode.k * std::exp(log_k_step));
    std::vector<double> changes = deviations.of_fissions(sample, low_currents, mode.k);
    for (std::size_t pin = 0; pin < changes.size(); ++pin) {
      changes[pin] += tilted[pin] - fissions[pin];
    }
    add_squares(domain, fissions, changes, noise);
  }
  for (std::vector<double>* squares : {&noise.slices, &noise.pins, &noise.meshes}) {
    for (double& value : *squares) {
      value = std::sqrt(value / (samples * (samples - 1)));
    }
  }
  return noise;
}

std::vector<double> relative_changes(const Subdomain& domain, const std::vector<double>& fissions,
                                     std::vector<double> changes) {
  const double shared = shared_change(domain, fissions, changes);
  for (std::size_t slice = 0; slice < changes.size(); ++slice) {
    changes[slice] = fissions[slice] == 0 ? 0 : changes[slice] / fissions[slice] - shared;
  }
  return changes;
}

}  // namespace cometune::comet
