#include "cometune/solver/reference/populations.hpp"

#include "cometune/solver/reference/gpu_stages.hpp"
#include "cometune/solver/reference/relaxation.hpp"

namespace cometune::reference {

Populations::Populations(const transport::CoreTables& core, kernels::Device& device, int count,
                         std::uint64_t seed, ranks::Team& team)
    : team_(team), count_(count) {
  const response::Share share = share_of(team.rank());
  if (share.size(count) > 0) {
    const bool on_gpu = device.info().kind == kernels::DeviceKind::cuda;
    own_.emplace(core, device, on_gpu ? gpu_stages() : transport::cpu_stages(), share.size(count),
                 seed, share.first(count));
  }
}

double Populations::advance(int size, bool counted) {
  if (own_ && own_->died_out()) {
    transport::report_barren_core();
  }
  const double weight = static_cast<double>(share_of(team_.rank()).size(count_)) / count_;
  return team_.total(own_ ? weight * own_->advance(size, counted) : 0);
}

template <class Item>
std::vector<Item> Populations::joined(std::vector<Item> items) {
  if (!team_.leads()) {
    team_.send(0, items);
    return {};
  }
  for (int rank = 1; rank < team_.size(); ++rank) {
    std::vector<Item> theirs;
    team_.receive(rank, theirs);
    items.insert(items.end(), theirs.begin(), theirs.end());
  }
  return items;
}

double Populations::relaxation(const model::Problem& problem) {
  const auto births = joined(own_ ? own_->births() : std::vector<transport::Birth>());
  const auto sites = joined(own_ ? own_->sites() : std::vector<transport::FissionSite>());
  return team_.total(team_.leads() ? relaxation_generations(problem, births, sites) : 0);
}

void Populations::hand_in(int half, Scores& scores) {
  const std::int64_t own_count = share_of(team_.rank()).size(count_);
  if (!team_.leads()) {
    for (int population = 0; population < own_count; ++population) {
      team_.send(0, own_->take_tallies(population));
    }
    return;
  }
  for (int population = 0, rank = 0; population < count_; ++population) {
    while (population >= share_of(rank).end(count_)) {
      ++rank;
    }
    std::vector<double> tallies;
    if (rank == 0) {
      tallies = own_->take_tallies(population);
    } else {
      team_.receive(rank, tallies);
    }
    scores.add(population, half, tallies);
  }
}

}  // namespace cometune::reference
