#include "cometune/tuning/search/tune.hpp"

#include <gmock/gmock.h>

#include "cometune/base/error.hpp"
#include "cometune/tuning/bench/standings.hpp"
#include "cometune/tuning/profiles/store.hpp"
#include "faulty_variant.hpp"
#include "on_each_device.hpp"
#include "scratch_folder.hpp"

namespace cometune::tuning {
namespace {

using harness::Outcome;
using ::testing::Contains;
using ::testing::HasSubstr;

class TuneTest : public testing::OnEachDevice {
 protected:
  TuneResult tune_faulty(const Pins& pins, const std::string& strategy = "exhaustive") {
    const kernels::Request request = testing::small_request(GetParam());
    const auto programs = std::filesystem::canonical("/proc/self/exe").parent_path();
    Worker worker({.command = {programs / "faulty_worker", GetParam()}, .timeout_seconds = 2});
    const kernels::Registry registry = testing::registry_with_faulty(request.device().info().kind);
    SessionOptions options{.context = {.cache = cache_.path()}, .registry = &registry};
    options.context.reporter.warn = [&](const std::string& text) { warnings_.push_back(text); };
    Session session(request, worker, options);
    return tune(session, {{&testing::faulty_variant(request.device().info().kind)}, pins},
                {strategy, 600});
  }

  static std::string setting(const Evaluation& evaluation, const char* knob) {
    return profiles::to_text(evaluation.point.configuration.settings.at(knob));
  }

  static std::map<std::string, Outcome> faults_of(const TuneResult& result) {
    std::map<std::string, Outcome> outcomes;
    for (const Evaluation& fault : result.faults) {
      outcomes[setting(fault, "fault")] = fault.measurement.outcome;
    }
    return outcomes;
  }

  testing::ScratchFolder cache_;
  std::vector<std::string> warnings_;
};

TEST_P(TuneTest, RecordsEachFaultByNameAndGoesOn) {
  const Pins pins{{"fault", {"crash", "hang", "memory", "biased", "none"}}};
  const TuneResult result = tune_faulty(pins);
  EXPECT_EQ(setting(result.winner, "fault"), "none");
  const std::map<std::string, Outcome> expected{{"crash", Outcome::crashed},
                                                {"hang", Outcome::hung},
                                                {"memory", Outcome::out_of_memory},
                                                {"biased", Outcome::inaccurate}};
  EXPECT_EQ(faults_of(result), expected);
  EXPECT_THAT(warnings_, Contains(HasSubstr("faulty (delay=0, fault=hang): hung")));

  warnings_.clear();
  const TuneResult again = tune_faulty(pins);
  EXPECT_EQ(again.resumed, 5);
  EXPECT_EQ(faults_of(again), expected);
  EXPECT_TRUE(warnings_.empty());
}

TEST_P(TuneTest, OutlivesAWildPointer) {
  const TuneResult result = tune_faulty({{"fault", {"wild-pointer", "none"}}}, "guided");
  EXPECT_EQ(setting(result.winner, "fault"), "none");
  EXPECT_EQ(faults_of(result).at("wild-pointer"),
            GetParam() == "cpu" ? Outcome::crashed : Outcome::failed);
}

TEST_P(TuneTest, StoresTheFastest) {
  const TuneResult result = tune_faulty({{"delay", {"60000", "0", "30000"}}});
  EXPECT_EQ(setting(result.winner, "delay"), "0");
  EXPECT_EQ(profiles::read_profile(result.profile).configuration,
            result.winner.point.configuration);
}

TEST_P(TuneTest, StoresNothingThatFailsTheWinnersCheck) {
  // Only the complete verification uses β.
  EXPECT_THROW(tune_faulty({{"fault", {"ignores-beta"}}}), Failure);
  EXPECT_FALSE(exists(cache_.path() / "profiles"));
}

COMETUNE_ON_EACH_DEVICE(TuneTest);

TEST(Space, LeavesOutWhatMeetsAnObjectionAndRefusesWrongPins) {
  const kernels::Request request = testing::small_request("cpu");
  const auto space_of = [&](const std::string& pin) {
    return require_space(request, {{&testing::faulty_variant(DeviceKind::cpu)}, read_pins({pin})});
  };
  EXPECT_EQ(space_of("delay=-1,5,7,5").size(), 2);
  for (const char* pin :
       {"delay=-1", "delay=soon", "fault=3", "dealy=1", "delay", "delay=", "=1"}) {
    EXPECT_THROW(space_of(pin), InputError) << pin;
  }
}

TEST(Standings, TellCublasInTheSamePrecisionFromAnyThatMeetsTheClass) {
  const auto row = [](const char* kernel, const char* arithmetic, double seconds, Outcome outcome) {
    const bool ours = kernel == std::string("ours");
    return Row{
        .role = ours ? "tuned" : "baseline",
        .point = {.configuration = {kernel, 1, {{"arithmetic", arithmetic}}}, .baseline = !ours},
        .measurement = {.outcome = outcome, .samples = {seconds}},
        .rounds = {.applications = {seconds}}};
  };
  const WorkloadResults results{
      .rows = {row("ours", "native", 2, Outcome::measured),
               row("cublas-gemm", "native", 10, Outcome::measured),
               row("cublas-gemm", "fp64", 8, Outcome::measured),
               row("cublas-gemm-grouped", "native", 6, Outcome::inaccurate),
               row("chunked-l1", "native", 50, Outcome::measured)}};
  std::map<std::string, double> speedups;
  for (const Rival& rival : standings_of(results).rivals) {
    speedups[rival.name] = rival.speedup;
  }
  EXPECT_EQ(speedups,
            (std::map<std::string, double>{
                {"cublas-same-precision", 3}, {"cublas-meeting-class", 4}, {"chunked-l1", 25}}));
}

}  // namespace
}  // namespace cometune::tuning
