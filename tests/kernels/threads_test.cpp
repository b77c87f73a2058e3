#include "cometune/base/threads.hpp"

#include <gtest/gtest.h>

#include <latch>
#include <stdexcept>
#include <vector>

namespace cometune {
namespace {

TEST(SideBySide, LanesRunAtOnceAndDivideTheThreads) {
  const ThreadScope scope(7);
  std::latch all_begun(3);
  std::vector<int> threads(3);
  side_by_side(3, [&](int index) {
    all_begun.arrive_and_wait();
    threads[index] = thread_count();
  });
  EXPECT_EQ(threads, std::vector(3, 2));
  EXPECT_EQ(thread_count(), 7);
}

TEST(SideBySide, AnExceptionOfAnyLaneReachesTheCaller) {
  for (const int faulty : {0, 1, 2}) {
    const auto task = [&](int index) {
      if (index == faulty) {
        throw std::range_error("faulty");
      }
    };
    EXPECT_THROW(side_by_side(3, task, 3), std::range_error);
  }
}

}  // namespace
}  // namespace cometune
