#include "cometune/solver/monte_carlo/populations.hpp"

#include "cometune/solver/monte_carlo/gpu_stages.hpp"
#include "cometune/solver/monte_carlo/relaxation.hpp"

namespace cometune::monte_carlo {

Populations::Populations(const transport::CoreTables& core, Device& device, int count,
                         std::uint64_t seed, ranks::Communicator& comm)
    : comm_(comm), count_(count) {
  const transport::Share share = share_of(comm.rank());
  if (share.size(count) > 0) {
    const bool on_gpu = device.info().kind == DeviceKind::cuda;
    own_.emplace(core, device, on_gpu ? gpu_stages() : transport::cpu_stages(), share.size(count),
                 seed, share.first(count));
  }
}

double Populations::advance(int size, bool counted) {
  if (own_ && own_->died_out()) {
    transport::report_barren_core();
  }
  const double weight = static_cast<double>(share_of(comm_.rank()).size(count_)) / count_;
  return comm_.total(own_ ? weight * own_->advance(size, counted) : 0);
}

template <class Item>
std::vector<Item> Populations::joined(std::vector<Item> items) {
  if (!comm_.leads()) {
    comm_.send(0, items);
    return {};
  }
  for (int rank = 1; rank < comm_.size(); ++rank) {
    std::vector<Item> theirs;
    comm_.receive(rank, theirs);
    items.insert(items.end(), theirs.begin(), theirs.end());
  }
  return items;
}

double Populations::relaxation(const model::Problem& problem) {
  const auto births = joined(own_ ? own_->births() : std::vector<transport::Birth>());
  const auto sites = joined(own_ ? own_->sites() : std::vector<transport::FissionSite>());
  return comm_.total(comm_.leads() ? relaxation_generations(problem, births, sites) : 0);
}

void Populations::hand_in(int half, Scores& scores) {
  const std::int64_t own_count = share_of(comm_.rank()).size(count_);
  if (!comm_.leads()) {
    for (int population = 0; population < own_count; ++population) {
      comm_.send(0, own_->take_tallies(population));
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
      comm_.receive(rank, tallies);
    }
    scores.add(population, half, tallies);
  }
}

}  // namespace cometune::monte_carlo
