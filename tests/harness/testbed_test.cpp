#include "cometune/harness/testbed.hpp"

#include <gmock/gmock.h>

#include "cometune/harness/statistics.hpp"
#include "cometune/kernels/builtin_workloads.hpp"
#include "faulty_variant.hpp"
#include "on_each_device.hpp"

namespace cometune::harness {
namespace {

using ::testing::HasSubstr;

class TestbedTest : public testing::OnEachDevice {
 protected:
  Measurement evaluate(const std::string& fault, const Protocol& protocol = {}, int delay = 0) {
    if (!testbed_) {
      request_ = request_.value_or(testing::small_request(GetParam()));
      instruments_ = make_instruments(request_->device());
      testbed_.emplace(*request_, *instruments_, 1);
    }
    return testbed_->evaluate(testing::faulty_candidate(*request_, fault, delay), protocol);
  }

  std::optional<kernels::Request> request_;
  std::unique_ptr<Instruments> instruments_;
  std::optional<Testbed> testbed_;
};

TEST_P(TestbedTest, VerifiesAndTimesASoundPlan) {
  const Measurement result = evaluate("none", {.verification = Verification::complete}, 2000);
  ASSERT_EQ(result.outcome, Outcome::measured) << result.message;
  EXPECT_GT(result.deviation.error, 0);
  EXPECT_LT(result.deviation.error, 4e-6);
  EXPECT_GE(result.samples.size(), 2);
  EXPECT_GT(median(result.samples), 1e-3);
}

TEST_P(TestbedTest, CatchesEachWayOfBeingWrongAndRecovers) {
  for (const auto& [fault, cause] : {std::pair{"unwritten", "unwritten"},
                                     {"adds-to-output", "not finite"},
                                     {"biased", "bias -2.0e-06 on positive data"},
                                     {"loses-signs", "on signed data"},
                                     {"ignores-updates", "on signed data"},
                                     {"saturates", "on scaled data"},
                                     {"spoils-input", "after repeated applications"},
                                     {"ignores-beta", "with alpha and beta"},
                                     {"only-adds", "with alpha and beta"}}) {
    const bool complete = std::string(cause) == "with alpha and beta";
    const Measurement result = evaluate(
        fault, {.verification = complete ? Verification::complete : Verification::standard});
    EXPECT_EQ(result.outcome, Outcome::inaccurate) << fault;
    EXPECT_THAT(result.message, HasSubstr(cause)) << fault;
    EXPECT_EQ(evaluate("none").outcome, Outcome::measured) << "after " << fault;
  }
}

TEST_P(TestbedTest, TurnsFailuresIntoOutcomes) {
  EXPECT_EQ(evaluate("memory").outcome, Outcome::out_of_memory);
  EXPECT_EQ(evaluate("throw").message, "planted: refused");
  EXPECT_EQ(evaluate("overruns").message, "it wrote outside y");
}

TEST_P(TestbedTest, TimesAWrongPlanOnlyWhenAskedTo) {
  EXPECT_TRUE(evaluate("biased").samples.empty());
  const Measurement result = evaluate("biased", {.time_if_inaccurate = true});
  EXPECT_EQ(result.outcome, Outcome::inaccurate);
  EXPECT_FALSE(result.samples.empty());
}

TEST_P(TestbedTest, DropsALoserEarly) {
  const Measurement result = evaluate("none", {.drop_above_seconds = 1e-3}, 3000);
  EXPECT_EQ(result.outcome, Outcome::dropped);
  EXPECT_LE(result.samples.size(), 3);
  EXPECT_EQ(evaluate("none", {.drop_above_seconds = 60}).outcome, Outcome::measured);
}

TEST_P(TestbedTest, FindsAnUnwrittenOutputOfAWorkloadTooLargeToCheckInFull) {
  request_.emplace(kernels::core_workload("", {2, 400, {1500}}), open_device(GetParam()),
                   kernels::Accuracy::fp32);
  EXPECT_EQ(evaluate("unwritten").outcome, Outcome::inaccurate);
  EXPECT_EQ(evaluate("none", {.verification = Verification::complete}).outcome, Outcome::measured);
}

COMETUNE_ON_EACH_DEVICE(TestbedTest);

}  // namespace
}  // namespace cometune::harness
