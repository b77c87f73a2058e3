#include "cometune/solver/comet/response/stretches.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace cometune::response {
namespace {

TEST(Stretches, GiveEachHistoryOnceAndToItsOwnBatch) {
  for (const std::int64_t histories : {64, 1001, 100'003}) {
    const Source source{.histories = histories};
    std::vector<int> runs(histories);
    for (const transport::Share share :
         {transport::Share{0, 7, 2}, transport::Share{2, 7, 1}, transport::Share{3, 7, 4}}) {
      for (const Stretch& stretch : stretches_of(source, share, 3 * share.places, 10)) {
        for (std::int64_t history = stretch.first; history < stretch.end; ++history) {
          ++runs.at(history);
        }
        EXPECT_GE(stretch.first, histories * stretch.batch / batch_count);
        EXPECT_LE(stretch.end, histories * (stretch.batch + 1) / batch_count);
      }
    }
    EXPECT_EQ(std::ranges::count(runs, 1), histories);
  }
}

TEST(Stretches, LetThreadsOfUnequalSpeedEndTogether) {
  constexpr std::int64_t histories = 1'000'000;
  for (const int threads : {3, 8, 40}) {
    std::vector<double> speeds(threads, 1);
    speeds.front() = 0.6;
    std::vector<double> clocks(threads);
    const std::vector<Stretch> stretches = stretches_of({.histories = histories}, {}, threads, 100);
    for (const Stretch& stretch : stretches) {
      const auto free = std::ranges::min_element(clocks);
      *free += static_cast<double>(stretch.end - stretch.first) / speeds[free - clocks.begin()];
    }
    EXPECT_LT(std::ranges::max(clocks), 1.01 * histories / (threads - 0.4)) << threads;
    EXPECT_LT(stretches.size(), batch_count + 20 * threads);
  }
}

}  // namespace
}  // namespace cometune::response
