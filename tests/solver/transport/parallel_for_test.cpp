#include <gtest/gtest.h>
#include <omp.h>

#include "cometune/base/threads.hpp"

namespace cometune::transport {
namespace {

TEST(InBackground, KeepsToTheThreadsOfItsCaller) {
  const int usual = omp_get_max_threads();
  omp_set_num_threads(usual + 3);
  std::future<int> found = in_background([] { return omp_get_max_threads(); });
  omp_set_num_threads(usual);
  EXPECT_EQ(found.get(), usual + 3);
}

}  // namespace
}  // namespace cometune::transport
