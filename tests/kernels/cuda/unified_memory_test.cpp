#include "cometune/base/cuda/unified_memory.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "cometune/base/error.hpp"
#include "cometune/kernels/builtin_workloads.hpp"
#include "cometune/kernels/cuda/variants.hpp"
#include "cometune/kernels/variant.hpp"
#include "kernels/plan_trial.hpp"

namespace cometune::testing {
namespace {

using namespace kernels;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Writes down the calls. Its one allocation is `was_freed`.
struct FakeCalls : UnifiedCalls {
  std::size_t free_bytes() override { return available; }
  bool migrates_pages() override { return migrates; }

  Buffer allocate(std::size_t bytes) override {
    log.push_back(fmt::format("allocate {}", bytes));
    return {&was_freed, [](void* flag) { *static_cast<bool*>(flag) = true; }};
  }

  void advise(void* data, std::size_t bytes, cudaMemoryAdvise advice) override {
    EXPECT_EQ(data, &was_freed);
    const bool prefers = advice == cudaMemAdviseSetPreferredLocation;
    EXPECT_TRUE(prefers || advice == cudaMemAdviseSetAccessedBy);
    log.push_back(fmt::format("{} {}", prefers ? "prefer" : "access", bytes));
  }

  void prefetch(void* data, std::size_t bytes) override {
    EXPECT_EQ(data, &was_freed);
    if (prefetch_fails) {
      throw Failure("no prefetch");
    }
    log.push_back(fmt::format("prefetch {}", bytes));
  }

  std::size_t available = 1000;
  bool migrates = true;
  bool prefetch_fails = false;
  bool was_freed = false;
  std::vector<std::string> log;
};

TEST(UnifiedMemory, IsAdvisedAndThenPrefetched) {
  FakeCalls calls;
  const Buffer buffer = allocate_unified(calls, 1000);
  EXPECT_THAT(calls.log,
              ElementsAre("allocate 1000", "prefer 1000", "access 1000", "prefetch 1000"));
  EXPECT_FALSE(calls.was_freed);
}

TEST(UnifiedMemory, IsRefusedBeforeAllocatingWhenItExceedsFreeMemory) {
  FakeCalls calls;
  EXPECT_THAT([&] { allocate_unified(calls, 1001); },
              ::testing::ThrowsMessage<OutOfMemory>(HasSubstr("unified memory is refused")));
  EXPECT_TRUE(calls.log.empty());
}

TEST(UnifiedMemory, GetsNoAdviceWherePagesDoNotMigrate) {
  FakeCalls calls;
  calls.migrates = false;
  allocate_unified(calls, 8);
  EXPECT_THAT(calls.log, ElementsAre("allocate 8"));
}

TEST(UnifiedMemory, IsFreedWhenALaterCallFails) {
  FakeCalls calls;
  calls.prefetch_fails = true;
  EXPECT_THROW(allocate_unified(calls, 8), Failure);
  EXPECT_TRUE(calls.was_freed);
}

// Managed memory can hang a shared or virtualised GPU, so this runs only on request.
TEST(UnifiedMemoryOnGpu, ServesEveryVariant) {
  const char* wanted = std::getenv("COMETUNE_TEST_UNIFIED");
  if (wanted == nullptr || std::string_view(wanted) != "1") {
    GTEST_SKIP() << "set COMETUNE_TEST_UNIFIED=1 to allocate managed memory";
  }
  if (list_gpus().empty()) {
    GTEST_SKIP() << "no GPU: " << why_no_gpu();
  }
  Random random(1);
  const Request request(builtin_workload("tiny"), open_device("cuda"), Accuracy::fp32);
  for (const Variant* variant : cuda::variants()) {
    Settings settings = variant->default_settings(request);
    if (variant->objection(request, settings).empty()) {
      settings["memory"] = 1;
      PlanTrial trial(request, {variant, settings}, random);
      trial.update(Data::mixed_signs);
      EXPECT_EQ(trial.apply(Direction::forward, {}), "") << variant->info().name;
    }
  }
}

}  // namespace
}  // namespace cometune::testing
