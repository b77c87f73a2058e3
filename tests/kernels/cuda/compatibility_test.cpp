// Which drivers and cards a build can use. No GPU is needed.
#include "cometune/base/cuda/compatibility.hpp"

#include <gmock/gmock.h>

namespace cometune::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr GpuBuild for_hopper{.targets = "sm_90 compute_75", .toolkit = 13020};

TEST(Compatibility, ADriverServesEveryToolkitOfItsMajorVersion) {
  for (const int driver : {13000, 13020, 14000}) {
    EXPECT_EQ(driver_objection(for_hopper, driver), "");
    EXPECT_EQ(card_objection(for_hopper, driver, "H100", 90), "");
  }
}

TEST(Compatibility, AnOlderDriverIsToldBothVersionsAndTheRemedies) {
  EXPECT_EQ(driver_objection(for_hopper, 12090),
            "the NVIDIA driver is too old: it supports CUDA 12.9, and Cometune was built with CUDA "
            "13.2; update the driver to one for CUDA 13 or later, or rebuild with CUDA 12");
  // Cometune does not build with CUDA 11.
  EXPECT_THAT(driver_objection(for_hopper, 11080),
              AllOf(HasSubstr("update the driver"), Not(HasSubstr("rebuild"))));
}

TEST(Compatibility, MachineCodeReachesOnlyLaterCardsOfItsMajorVersion) {
  const GpuBuild build{.targets = "sm_86 sm_100 compute_75 compute_90", .toolkit = 13000};
  for (const int capability : {86, 89, 100, 103}) {
    EXPECT_TRUE(has_machine_code(build, capability)) << capability;
  }
  for (const int capability : {75, 80, 90, 110, 120}) {
    EXPECT_FALSE(has_machine_code(build, capability)) << capability;
  }
}

TEST(Compatibility, PtxNeedsADriverAsNewAsTheToolkit) {
  for (const int capability : {75, 80, 120}) {
    EXPECT_EQ(card_objection(for_hopper, 13020, "card", capability), "");
  }
  EXPECT_EQ(
      card_objection(for_hopper, 13010, "A100", 80),
      "the NVIDIA driver is too old: it supports CUDA 13.1, and for A100 (compute capability "
      "8.0) this build has only PTX from CUDA 13.2; update the driver to one for CUDA 13.2 or "
      "later, or rebuild for this card with CMAKE_CUDA_ARCHITECTURES=80");
}

TEST(Compatibility, NoDriverHelpsACardThatHasNoCode) {
  EXPECT_EQ(card_objection({"sm_90 compute_90", 13020}, 13000, "L4", 89),
            "this build has no code for L4 (compute capability 8.9), only sm_90 compute_90; "
            "rebuild for this card with CMAKE_CUDA_ARCHITECTURES=89");
  EXPECT_THAT(card_objection({"sm_90", 13020}, 14000, "B200", 100), HasSubstr("no code for B200"));
  EXPECT_THAT(card_objection(for_hopper, 13020, "V100", 70),
              AllOf(HasSubstr("Turing"), Not(HasSubstr("rebuild"))));
}

}  // namespace
}  // namespace cometune::testing
