#include "cometune/solver/comet/load_balance/memory.hpp"

#include <gmock/gmock.h>

#include "cometune/base/error.hpp"
#include "solver/sample_cores.hpp"

namespace cometune::comet {
namespace {

TEST(Memory, ARefusalGivesTheNeedTheRoomAndTheRemedies) {
  using ::testing::HasSubstr;
  const MemoryNeed need{.library = 3e9, .operators = 4e9, .vectors = 6e9};
  const DeviceInfo gpu{.kind = DeviceKind::cuda};
  EXPECT_NO_THROW(require_room(need, gpu, 11e9, 4e9));
  EXPECT_THAT([&] { require_room(need, gpu, 8e9, 4e9); },
              ::testing::ThrowsMessage<OutOfMemory>(AllOf(
                  HasSubstr("10 GB on the GPU, and 8 GB are free"), HasSubstr("or the CPU"))));
  EXPECT_THROW(require_room(need, gpu, 11e9, 2e9), OutOfMemory);
  EXPECT_THROW(require_room(need, {}, 11e9, 11e9), OutOfMemory);
}

TEST(Memory, TheEstimateOfALibraryIsNearItsSize) {
  const model::Problem problem = testing::sample_problem(testing::bare_square, {4, 2});
  double bytes = 0;
  for (const response::Response& response : testing::sample_library(problem, 1, 10'000)) {
    bytes +=
        sizeof(double) * static_cast<double>(response.currents.size() + response.reactions.size());
  }
  EXPECT_NEAR(estimate_memory(Subdomain(problem), {}).library / bytes, 1, 0.35);
}

}  // namespace
}  // namespace cometune::comet
