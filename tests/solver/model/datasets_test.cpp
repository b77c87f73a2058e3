#include <gmock/gmock.h>

#include <random>

#include "cometune/solver/model/limits.hpp"
#include "cometune/solver/model/reader/read_problem.hpp"

namespace cometune::model {
namespace {

struct Dataset {
  const char* name;
  int meshes;
  int types;
  int groups;
};

class Datasets : public ::testing::TestWithParam<Dataset> {};

// Counted from the files.
INSTANTIATE_TEST_SUITE_P(
    All, Datasets,
    ::testing::Values(Dataset{"c5g7-2d", 9, 3, 7}, Dataset{"c5g7-3d-rodded-b", 45, 7, 7},
                      Dataset{"c5g7-3d-unrodded", 45, 5, 7}, Dataset{"hex-core", 7580, 5, 7},
                      Dataset{"pwr-core", 3717, 5, 7}, Dataset{"sood-pua-1-0-in", 1, 1, 1},
                      Dataset{"sood-ud2o-1-0-sl", 10, 1, 1}, Dataset{"sood-urr-3-0-in", 1, 1, 3},
                      Dataset{"sood-urra-2-1-sl", 9, 1, 2}, Dataset{"takeda1-rod-in", 125, 3, 2},
                      Dataset{"takeda1-rod-out", 125, 3, 2},
                      Dataset{"takeda4-rods-in", 3042, 16, 4}),
    [](const auto& test) {
      std::string name = test.param.name;
      std::erase(name, '-');
      return name;
    });

TEST_P(Datasets, AreReadWithoutWarningsAndFullySymmetric) {
  const Problem problem = read_problem(std::string("datasets/") + GetParam().name + ".yaml");
  const MeshShape shape = problem.types[0].shape;
  EXPECT_THAT(problem.warnings, ::testing::IsEmpty());
  EXPECT_EQ(problem.meshes.size(), GetParam().meshes);
  EXPECT_EQ(problem.types.size(), GetParam().types);
  EXPECT_EQ(problem.groups, GetParam().groups);
  EXPECT_FALSE(problem.stated.any());

  std::mt19937 random(1);
  std::uniform_real_distribution<double> coordinate(-shape.pitch * 0.6, shape.pitch * 0.6);
  for (const MeshType& type : problem.types) {
    ASSERT_EQ(type.symmetries.size(), 2 * shape.sides) << type.name;
    const GeometryView geometry = type.geometry.view();
    for (int trial = 0; trial < 2000; ++trial) {
      const Point point{coordinate(random), coordinate(random)};
      if (!shape.contains(point)) {
        continue;
      }
      const Location here = geometry.locate(point);
      ASSERT_GE(here.material, 0);
      ASSERT_EQ(here.pin >= 0, type.materials[here.material].fuel);
      for (const Symmetry& symmetry : type.symmetries) {
        const Location there = geometry.locate(symmetry.motion(shape, point));
        ASSERT_EQ(there.material, here.material);
        ASSERT_EQ(there.pin, here.pin < 0 ? -1 : symmetry.pin_images[here.pin]);
      }
    }
  }

  for (const Mesh& mesh : problem.meshes) {
    for (int face = 0; face < shape.sides; ++face) {
      if (mesh.links[face].kind == Link::Kind::neighbour) {
        const Point next = problem.meshes[mesh.links[face].mesh].centre;
        ASSERT_NEAR(next.x - mesh.centre.x, shape.pitch * shape.normal(face).x, 1e-9);
        ASSERT_NEAR(next.y - mesh.centre.y, shape.pitch * shape.normal(face).y, 1e-9);
      }
    }
  }
}

}  // namespace
}  // namespace cometune::model
