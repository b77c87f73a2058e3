#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cometune/solver/comet/comet_solver.hpp"
#include "solver/sample_cores.hpp"

namespace cometune::comet {
namespace {

std::string remedy_for_rod_of(int meshes) {
  return remedy_for_no_mode(testing::sample_problem(fmt::format(
      "{{shape: square, pitch: 2, legend: {{F: fuel}}, layers: [{{height: 120, meshes: {}, map: "
      "[F]}}], boundary: {{sides: reflective, bottom: vacuum, top: vacuum}}}}",
      meshes)));
}

TEST(Solve, AdvisesCuttingOnlyASlenderMesh) {
  EXPECT_THAT(remedy_for_rod_of(1), ::testing::HasSubstr("is 60 times as tall as wide"));
  EXPECT_EQ(remedy_for_rod_of(12), "raise the histories or the orders");
}

}  // namespace
}  // namespace cometune::comet
