// The manual's two examples of users' kernels, against the reference on every kind of workload.
#include "cometune/kernels/user/user_kernels.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "batch_trial.hpp"
#include "plan_trial.hpp"
#include "scratch_folder.hpp"

namespace cometune::testing {
namespace {

using namespace kernels;

class UserExamples : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const bool on_gpu = GetParam() == "cuda";
    if (on_gpu && list_gpus().empty()) {
      GTEST_SKIP() << "no GPU: " << why_no_gpu();
    }
    device = open_device(GetParam());
    variant =
        &add_user_kernel(registry, on_gpu ? "examples/kernels/row-sums.cu" : COMETUNE_ROW_STRIPS);
  }

  Candidate candidate_for(const Request& request) {
    Settings settings;
    for (const Knob& knob : variant->knobs(request)) {
      settings[knob.name] = knob.values[random.between(0, std::ssize(knob.values) - 1)];
    }
    const bool can_run = variant->objection(request, settings).empty();
    return {variant, can_run ? settings : variant->default_settings(request)};
  }

  Registry registry;
  const Kernel* variant = nullptr;
  std::shared_ptr<Device> device;
  Random random{1};
};

TEST_P(UserExamples, MatchTheReferenceOnListsAndMaps) {
  for (int index = 0; index < 28 && !HasFailure(); ++index) {
    // A transposed workload is row-major, and gives the user's kernel the other direction.
    const Workload drawn = random_workload(index, random);
    const Request request(index / 7 % 2 == 0 ? drawn : transposed(drawn), device,
                          index < 14 ? Accuracy::fp32 : Accuracy::fp64);
    SCOPED_TRACE(summary_of(request.given()));
    PlanTrial trial(request, candidate_for(request), random);
    for (const Scalars scalars : {Scalars{1, 0}, Scalars{1.5, -0.25}}) {
      trial.update(Data::mixed_signs);
      EXPECT_EQ(trial.apply(Direction::forward, scalars), "");
      EXPECT_EQ(trial.apply(Direction::transposed, scalars), "");
    }
  }
}

TEST_P(UserExamples, MatchTheDefinitionOfBatches) {
  for (int index = 0; index < 30 && !HasFailure(); ++index) {
    Workload workload = random_batches(random, 4e4);
    if (GetParam() == "cuda") {
      workload.numbers = static_cast<kernels::Numbers>(index % 3);
    }
    const Request request(workload, device, index % 6 == 0 ? Accuracy::fp64 : Accuracy::fp32);
    EXPECT_EQ(try_batches(request, candidate_for(request), random), "") << summary_of(workload);
  }
}

INSTANTIATE_TEST_SUITE_P(On, UserExamples, ::testing::Values("cpu", "cuda"),
                         [](const auto& test) { return test.param; });

TEST(UserObjects, NeverRunAsOtherCodeThanTheirDigestNames) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "mine.so";
  const auto build = [&](const char* appendix) {
    std::filesystem::remove(file);
    std::filesystem::copy_file(COMETUNE_ROW_STRIPS, file);
    std::ofstream(file, std::ios::app) << appendix;
    Registry registry;
    add_user_kernel(registry, file);
    return registry;
  };
  Random random(1);
  const Request request(random_batches(random, 100), open_device("cpu"), Accuracy::fp32);
  const auto plan = [&](const Registry& registry) {
    const Kernel* variant = registry.find("gemv", "mine");
    make_plan(request, {variant, variant->default_settings(request)});
  };
  const Registry first = build("first");
  const Registry second = build("second");
  EXPECT_THAT([&] { plan(first); },
              ::testing::ThrowsMessage<Failure>(::testing::HasSubstr("has changed")));
  plan(second);
  EXPECT_THAT([&] { plan(build("third")); },
              ::testing::ThrowsMessage<Failure>(::testing::HasSubstr("has run an earlier")));
}

}  // namespace
}  // namespace cometune::testing
