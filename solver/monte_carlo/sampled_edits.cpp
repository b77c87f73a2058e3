#include "cometune/solver/monte_carlo/sampled_edits.hpp"

#include <algorithm>
#include <cmath>

#include "cometune/solver/monte_carlo/populations.hpp"
#include "cometune/solver/results/bounds.hpp"

namespace cometune::monte_carlo {
namespace {

using transport::EditCounts;

results::MaterialRates rates_in(const model::Material& material, std::size_t first_row,
                                std::span<const EditCounts> populations) {
  results::MaterialRates rates{material.name};
  for (int group = 0; group < material.groups(); ++group) {
    RunningMean collisions;
    for (const EditCounts& counts : populations) {
      collisions.add(counts.collisions[first_row + group]);
    }
    const double track = material.total[group] > 0 ? collisions.mean() / material.total[group] : 0;
    rates.total.push_back(collisions.mean());
    rates.absorption.push_back(track * material.absorption[group]);
    rates.production.push_back(track * material.nu_fission[group]);
    rates.fission.push_back(track * material.fission[group]);
    rates.relative_sigma.push_back(collisions.relative_sigma());
  }
  if (material.fissions() && material.fission == material.nu_fission) {
    rates.fission.clear();
  }
  return rates;
}

std::optional<results::Measured> measured(std::span<const EditCounts> populations,
                                          double EditCounts::* value, double factor) {
  RunningMean mean;
  for (const EditCounts& counts : populations) {
    mean.add(factor * counts.*value);
  }
  return mean.mean() != 0 ? std::optional(results::Measured{mean.mean(), mean.sigma()})
                          : std::nullopt;
}

}  // namespace

results::SampledEdits edits_from(std::span<const EditCounts> populations,
                                 const transport::CoreMaterials& materials, double k) {
  results::SampledEdits edits{
      .beta_effective = measured(populations, &EditCounts::beta, 1),
      .generation_time = measured(populations, &EditCounts::lifetime, 1 / k)};
  std::size_t first_row = 0;
  for (const model::Material* material : materials.all()) {
    if (std::ranges::max(material->total) > 0) {
      edits.materials.push_back(rates_in(*material, first_row, populations));
    }
    first_row += material->groups();
  }
  std::ranges::sort(edits.materials, {}, &results::MaterialRates::name);
  return edits;
}

double kinetics_excess(const results::SampledEdits& edits, double target) {
  double noise = 0;
  for (const auto& parameter : {edits.beta_effective, edits.generation_time}) {
    noise = std::max(noise, parameter ? parameter->sigma / parameter->value : 0);
  }
  return results::student_factor(population_count) * noise / (5 * target);
}

double most_kinetics_histories(double for_k, double target) {
  constexpr double at_usual_target = 2e7;  // twice what k usually takes
  return std::max(3 * for_k, at_usual_target * std::pow(results::usual_target / target, 2));
}

}  // namespace cometune::monte_carlo
