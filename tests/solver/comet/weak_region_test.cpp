#include "cometune/solver/comet/eigen/weak_region.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "solver/sample_cores.hpp"

namespace cometune::comet {
namespace {

/// Five meshes in a row, with balanced currents through the four faces between them.
class RowOfMeshes : public ::testing::Test {
 protected:
  static constexpr int faces = 4;

  /// The middle mesh passes on at most `through_middle`, and the others all that they can.
  void set_currents(const std::vector<double>& between, double through_middle) {
    for (int mesh = 0; mesh < 5; ++mesh) {
      for (int face = 0; face < faces; ++face) {
        const model::Link& link = problem_.meshes[mesh].links[face];
        const bool is_inner = link.kind == model::Link::Kind::neighbour;
        const double current = is_inner ? between[std::min(mesh, link.mesh)] : 0;
        crossings_.incoming.push_back(current);
        for (int exit = 0; exit < faces; ++exit) {
          const bool is_through = mesh == 2 && exit != face;
          crossings_.passing.push_back(is_through ? std::min(current, through_middle) : current);
        }
      }
    }
    crossings_.outgoing = crossings_.incoming;
  }

  /// The marked currents between meshes, each as "from>to ".
  std::string marked(const WeakRegion& region) const {
    std::string text;
    for (int mesh = 0; mesh < 5; ++mesh) {
      for (const int from : {mesh - 1, mesh + 1}) {
        for (int face = 0; face < faces; ++face) {
          if (from >= 0 && problem_.meshes[mesh].links[face].mesh == from &&
              region.marks.at(mesh * faces + face) == 1) {
            text += std::to_string(from) + ">" + std::to_string(mesh) + " ";
          }
        }
      }
    }
    return text;
  }

  model::Problem problem_ = testing::sample_problem(
      "{shape: square, pitch: 8, legend: {F: fuel, W: water}, map: [F F W F F], boundary: {sides: "
      "vacuum}}");
  Crossings crossings_;
};

TEST_F(RowOfMeshes, ADipLeavesNoDoubt) {
  set_currents({1, 0.1, 0.1, 0.9}, 0.05);
  EXPECT_FALSE(find_weak_region(problem_, crossings_, 0).has_value());
}

TEST_F(RowOfMeshes, FuelBehindAShieldKeepsItsSideOfIt) {
  set_currents({1, 0.5, 0.5, 0.9}, 0.005);
  EXPECT_EQ(marked(find_weak_region(problem_, crossings_, 0).value_or(WeakRegion())),
            "3>2 2>3 4>3 3>4 ");
}

TEST_F(RowOfMeshes, FaintFuelIsInDoubtOnlyIfItIsOutOfBalance) {
  set_currents({1, 1e-4, 1e-6, 1e-7}, 1);
  EXPECT_FALSE(find_weak_region(problem_, crossings_, 0).has_value());

  // The last mesh takes in 1% more than its neighbour sends.
  for (int face = 0; face < faces; ++face) {
    crossings_.incoming[4 * faces + face] *= 1.01;
  }
  const WeakRegion found = find_weak_region(problem_, crossings_, 0).value_or(WeakRegion());
  EXPECT_EQ(marked(found), "2>1 1>2 3>2 2>3 4>3 3>4 ");
  EXPECT_NEAR(found.imbalance, 1e-9 / std::sqrt(2), 1e-12);
}

}  // namespace
}  // namespace cometune::comet
