#include "cometune/tuning/search/strategy.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "cometune/base/error.hpp"

namespace cometune::tuning {
namespace {

/// Goes through the points in an order that is fixed beforehand.
class InOrder final : public Strategy {
 public:
  explicit InOrder(std::vector<std::size_t> order)
      : order_(std::move(order)), told_(order_.size()) {}

  std::optional<std::size_t> propose() override {
    while (next_ < order_.size()) {
      if (const std::size_t point = order_[next_++]; !told_[point]) {
        return point;
      }
    }
    return std::nullopt;
  }

  void tell(std::size_t point, double /*score*/) override { told_[point] = true; }

 private:
  std::vector<std::size_t> order_;
  std::vector<bool> told_;
  std::size_t next_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_strategy(const std::string& name, const Space& space,
                                        std::uint64_t seed) {
  if (name == "guided") {
    return make_guided_strategy(space, seed);
  }
  std::vector<std::size_t> order(space.size());
  std::iota(order.begin(), order.end(), 0);
  if (name == "random") {
    std::ranges::shuffle(order, std::mt19937_64(seed));
  } else if (name == "exhaustive") {
    // With a good time known early, the losers are dropped sooner.
    std::ranges::stable_sort(order, {},
                             [&](std::size_t point) { return space[point].predicted_seconds; });
  } else {
    throw InputError("'" + name + "' is not a strategy; there are guided, random and exhaustive");
  }
  return std::make_unique<InOrder>(std::move(order));
}

}  // namespace cometune::tuning
