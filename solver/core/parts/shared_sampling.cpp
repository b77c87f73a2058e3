#include "cometune/solver/core/parts/shared_sampling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cometune/kernels/error.hpp"
#include "cometune/ranks/message.hpp"
#include "cometune/solver/core/parts/pool.hpp"

namespace cometune::core {

class SharedSampling::Delegate final : public response::Sampler {
 public:
  Delegate(SharedSampling& shared, Order order, const response::TallyLayout& layout)
      : shared_(shared),
        order_(std::move(order)),
        tallied_(layout.offset(0, layout.source_row())) {}

  response::SourceSums run(const response::Source& source,
                           const response::HistoryCounter& count) override {
    order_.source = source;
    response::SourceSums sums = shared_.run(shared_.meet(order_));
    // The estimate divides by the tallied histories, and so would hide any that no rank ran.
    COMETUNE_ASSERT(std::fabs(sums.whole[tallied_] / source.histories - 1) < 1e-6);
    count(source.histories);
    return sums;
  }

 private:
  SharedSampling& shared_;
  Order order_;
  std::int64_t tallied_;  ///< where the sums count their histories
};

SharedSampling::SharedSampling(const model::Problem& problem, kernels::Device& device,
                               ranks::Team& team, response::Reporter reporter)
    : problem_(problem),
      basis_(problem),
      device_(device),
      team_(team),
      reporter_(std::move(reporter)) {}

std::unique_ptr<response::Sampler> SharedSampling::make_sampler(
    const response::SamplingTask& task) {
  const auto type = std::ranges::find(problem_.types, task.type.digest, &model::MeshType::digest);
  return std::make_unique<Delegate>(
      *this, Order{.type = static_cast<int>(type - problem_.types.begin()), .grid = task.grid},
      task.layout());
}

response::Reporter SharedSampling::reporter() {
  return {.say = [this](const std::string& line) { lines_.push_back(line); },
          .warn = [this](const std::string& line) { warnings_.push_back(line); },
          .start = reporter_.start};
}

void SharedSampling::help_others() {
  const auto is_work = [](const Order& order) { return order.type >= 0; };
  for (auto orders = meet({}); std::ranges::any_of(orders, is_work); orders = meet({})) {
    run(orders);
  }
  sampler_.reset();
}

std::vector<SharedSampling::Order> SharedSampling::meet(const Order& own) {
  const std::vector<std::string> messages =
      team_.gather(ranks::pack(own.type, own.source, own.grid.nodes, own.grid.reference,
                               std::exchange(lines_, {}), std::exchange(warnings_, {})));
  std::vector<Order> orders(team_.size());
  for (int rank = 0; rank < team_.size(); ++rank) {
    Order& order = orders[rank];
    std::vector<std::string> lines;
    std::vector<std::string> warnings;
    ranks::unpack(messages[rank], order.type, order.source, order.grid.nodes, order.grid.reference,
                  lines, warnings);
    for (const std::string& warning : warnings) {
      reporter_.warn(fmt::format("rank {}: {}", rank, warning));
    }
    for (const std::string& line : lines) {
      reporter_.say(fmt::format("Rank {}: {}", rank, line));
    }
  }
  return orders;
}

response::SourceSums SharedSampling::run(const std::vector<Order>& orders) {
  std::span<ranks::SharedCounters::Counter> taken;
  // A GPU keeps its speed, and runs its share in one piece.
  if (device_.info().kind == kernels::DeviceKind::cpu) {
    taken = (counters_ ? *counters_ : counters_.emplace(team_)).reset();
  }
  const int leader = taken.empty() ? team_.rank() : team_.machine().front();
  const Pool pool = pool_of(team_.rank(), team_.each(Pool::Member{leader, device_.info().units}));

  response::SourceSums own;
  for (int rank = 0; rank < team_.size(); ++rank) {
    const Order& order = orders[rank];
    if (order.type < 0) {
      continue;
    }
    std::optional<response::Crew> crew;
    if (!taken.empty()) {
      crew = {pool.threads, &taken[rank]};
    }
    response::SourceSums sums = run_share_of(order, pool.share, crew);
    team_.sum_to(rank, sums.whole);
    for (std::vector<double>& batch : sums.batches) {
      team_.sum_to(rank, batch);
    }
    if (rank == team_.rank()) {
      own = std::move(sums);
    }
  }
  return own;
}

response::SourceSums SharedSampling::run_share_of(const Order& order, response::Share share,
                                                  const std::optional<response::Crew>& crew) {
  if (!sampler_ || order.type != sampled_.type) {
    // A type's orders all come from one rank, so its share and its crew do not change.
    // A GPU's sampler takes a good part of the free memory, so there is only one at a time.
    sampler_.reset();
    sampled_ = order;
    sampler_ = response::make_sampler(
        {problem_.types[order.type], basis_, sampled_.grid, share, crew}, device_);
  }
  return sampler_->run(order.source, [](std::int64_t) {});
}

}  // namespace cometune::core
