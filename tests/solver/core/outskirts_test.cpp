#include "cometune/solver/core/outskirts.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "solver/sample_cores.hpp"

namespace cometune::core {
namespace {

/// Five meshes in a row, with balanced currents through the four faces between them.
class RowOfMeshes : public ::testing::Test {
 protected:
  void set_currents(const std::vector<double>& between) {
    for (int mesh = 0; mesh < 5; ++mesh) {
      for (int face = 0; face < 4; ++face) {
        const model::Link& link = problem_.meshes[mesh].links[face];
        const bool is_inner = link.kind == model::Link::Kind::neighbour;
        crossings_.incoming.push_back(is_inner ? between[std::min(mesh, link.mesh)] : 0);
      }
    }
    crossings_.outgoing = crossings_.incoming;
  }

  model::Problem problem_ = testing::sample_problem(
      "{shape: square, pitch: 8, legend: {F: fuel, W: water}, map: [F F W F F], boundary: {sides: "
      "vacuum}}");
  Crossings crossings_;
};

TEST_F(RowOfMeshes, ADipLeavesNoDoubt) {
  set_currents({1, 0.1, 0.1, 0.9});
  EXPECT_FALSE(find_outskirts(problem_, crossings_, 0).has_value());
}

TEST_F(RowOfMeshes, FuelBehindAWeakLinkIsInTheOutskirts) {
  set_currents({1, 0.1, 0.01, 0.9});
  EXPECT_EQ(find_outskirts(problem_, crossings_, 0).value_or(Outskirts()).marks,
            (std::vector{0, 0, 0, 1, 1}));
}

TEST_F(RowOfMeshes, FaintFuelIsInDoubtOnlyIfItIsOutOfBalance) {
  set_currents({1, 1e-4, 1e-6, 1e-7});
  EXPECT_FALSE(find_outskirts(problem_, crossings_, 0).has_value());

  // The last mesh takes in 1% more than its neighbour sends.
  for (int face = 0; face < 4; ++face) {
    crossings_.incoming[4 * 4 + face] *= 1.01;
  }
  const Outskirts found = find_outskirts(problem_, crossings_, 0).value_or(Outskirts());
  EXPECT_EQ(found.marks, (std::vector{0, 0, 1, 1, 1}));
  EXPECT_NEAR(found.imbalance, 1e-9 / std::sqrt(2), 1e-12);
}

}  // namespace
}  // namespace cometune::core
