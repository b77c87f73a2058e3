// Cells that vary along z.

#include <random>

#include "small_problem.hpp"

namespace cometune::model {
namespace {

/// One layer, 4 cm each way, of the universe `mesh`.
std::string cube_of(const std::string& universes, int meshes = 1) {
  return with_core(universes,
                   "{shape: square, pitch: 4, legend: {M: mesh}, boundary: {sides: vacuum, top: "
                   "vacuum, bottom: vacuum}, layers: [{height: 4, map: [M], meshes: " +
                       std::to_string(meshes) + "}]}");
}

std::string solids(const std::string& surfaces, const std::string& cells,
                   const std::string& outer = ", outer: water") {
  return "  mesh: {csg: {surfaces: {" + surfaces + "}, cells: [" + cells + "]" + outer + "}}\n";
}

template <class Expected>
void expect_solid(const Problem& problem, Expected expected) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit(-0.5, 0.5);
  for (const Mesh& mesh : problem.meshes) {
    const MeshType& type = problem.types[mesh.type];
    for (int trial = 0; trial < 20'000; ++trial) {
      const Point point{4 * unit(random), 4 * unit(random)};
      const double z = type.shape.height * unit(random);
      ASSERT_EQ(material_at(type, point, z), expected(point.x, point.y, mesh.z + z))
          << point.x << " " << point.y << " " << mesh.z + z;
    }
  }
}

TEST(Solids, EachSurfaceLiesWhereItWasPut) {
  const Problem problem = read_text(cube_of(
      "  part: {csg: {outer: water, surfaces: {ball: {sphere: {radius: 0.8, centre: [1, 0, 0.5]}},"
      "    pipe: {x_cylinder: {radius: 0.4, centre: [1, -1]}}, floor: {z_plane: -1.9},"
      "    duct: {y_cylinder: {radius: 0.3, centre: [-1, 0.2]}},"
      "    slope: {plane: {normal: [1, 0, 2], offset: 2}}}, cells: ["
      "    {region: -ball -slope, fill: fuel}, {region: -pipe | -duct | -floor, fill: steel}]}}\n"
      "  mesh: {csg: {cells: [{fill: part, rotate: 90, translate: [0, 0.1, 0.2]}]}}",
      2));
  expect_solid(problem, [](double east, double north, double up) {
    const double x = north - 0.1;
    const double y = -east;
    const double z = up - 0.2;
    if (std::hypot(x - 1, y, z - 0.5) < 0.8 && x + 2 * z < 2) {
      return "fuel";
    }
    const bool steel = std::hypot(y - 1, z + 1) < 0.4 || std::hypot(x + 1, z - 0.2) < 0.3;
    return steel || z < -1.9 ? "steel" : "water";
  });
  ASSERT_EQ(problem.types.size(), 2);
  EXPECT_THAT(problem.types[1].pins, ElementsAre(At(0, 1.1)));
  EXPECT_EQ(problem.types[1].name, "mesh at z = 1");
}

TEST(Solids, ALevelCylinderLiesAlongItsAxis) {
  const auto pipe_along = [](const std::string& axis) {
    return cube_of(
        solids("pipe: {level_cylinder: {radius: 0.6, centre: [1, 0, -0.5], axis: " + axis + "}}",
               "{region: -pipe, fill: fuel}"));
  };
  expect_solid(read_text(pipe_along("[3, 4]")), [](double x, double y, double z) {
    return std::hypot(0.8 * (x - 1) - 0.6 * y, z + 0.5) < 0.6 ? "fuel" : "water";
  });
  EXPECT_THAT(refusal(pipe_along("[0, 0]")), HasSubstr("the axis has no length"));
}

TEST(Solids, ManySpheresAreFoundInFewStepsAndStackIntoPins) {
  std::string surfaces;
  std::string cells;
  for (int ball = 0; ball < 64; ++ball) {
    const auto centre = [](int step) { return std::to_string(step % 4 - 1.5); };
    const std::string name = "s" + std::to_string(ball);
    surfaces += name + ": {sphere: {radius: 0.5, centre: [" + centre(ball) + ", " +
                centre(ball / 4) + ", " + centre(ball / 16) + "]}}, ";
    cells += "{region: -" + name + ", fill: fuel}, ";
  }
  const Problem problem = read_text(cube_of(solids(surfaces, cells)));
  expect_solid(problem, [](double x, double y, double z) {
    const auto from_centre = [](double value) { return value - std::floor(value) - 0.5; };
    return std::hypot(from_centre(x), from_centre(y), from_centre(z)) < 0.5 ? "fuel" : "water";
  });
  const MeshType& type = problem.types[0];
  EXPECT_EQ(type.pins.size(), 16);
  EXPECT_EQ(type.symmetries.size(), 8);
  EXPECT_TRUE(type.has_z_mirror());
  int steps = 0;
  for (int target = type.geometry.root.index; target >= 0; ++steps) {
    target = type.geometry.branches[target].next({1.5, 1.5}, 1.5);
  }
  EXPECT_LE(steps, 14);
}

TEST(Solids, SymmetryNeedsTheSameSurfacesAndTheSameMaterials) {
  const auto type_with = [](const std::string& second_centre, const std::string& second_fill) {
    const std::string surfaces = "a: {sphere: {radius: 0.5, centre: [1, 0, 1]}}, " +
                                 ("b: {sphere: {radius: 0.5, centre: " + second_centre + "}}");
    const std::string cells = "{region: -a, fill: fuel}, {region: -b, fill: " + second_fill + "}";
    return read_text(cube_of(solids(surfaces, cells))).types[0];
  };
  EXPECT_TRUE(type_with("[1, 0, -1]", "fuel").has_z_mirror());
  EXPECT_FALSE(type_with("[1, 0, -1]", "steel").has_z_mirror());
  EXPECT_FALSE(type_with("[1, 0, -1.001]", "fuel").has_z_mirror());
  EXPECT_EQ(type_with("[-1, 0, 1]", "fuel").symmetries.size(), 4);
  EXPECT_EQ(type_with("[-1, 0, 1]", "steel").symmetries.size(), 2);
  EXPECT_EQ(type_with("[-1, 0, 1.001]", "fuel").symmetries.size(), 2);
  EXPECT_NE(type_with("[-1, 0, 1]", "fuel").digest, type_with("[-1, 0, -1]", "fuel").digest);
}

TEST(Solids, MeshesThatNoSurfaceCutsShareTheirResponses) {
  const Problem problem = read_text(cube_of(
      solids("tip: {z_plane: 1.5}", "{region: -tip, fill: rod}, {region: +tip, fill: water}", ""),
      4));
  expect_solid(problem, [](double x, double y, double z) {
    return z < 1.5 && std::hypot(x, y) < 0.4 ? "fuel" : "water";
  });
  ASSERT_EQ(problem.types.size(), 2);
  EXPECT_TRUE(problem.types[0].has_z_mirror());
  EXPECT_FALSE(problem.types[1].has_z_mirror());
}

TEST(Solids, OverlapsAndHolesAreLocated) {
  const auto two_balls = [](const std::string& radius) {
    return refusal(cube_of(solids(
        "a: {sphere: {radius: 1}}, b: {sphere: {centre: [0.9, 0, 1.2], radius: " + radius + "}}",
        "{region: -a, fill: fuel}, {region: -b, fill: steel}")));
  };
  EXPECT_EQ(two_balls("0.5"), "accepted");
  EXPECT_THAT(two_balls("0.5001"), ::testing::ContainsRegex(R"(\(0\.[56].*, 0\.[78].* in both)"));
  EXPECT_THAT(refusal(cube_of(solids("a: {sphere: {radius: 0.1, centre: [1, 1, 1]}}",
                                     "{region: +a, fill: fuel}", ""))),
              HasSubstr("leaves its point (1, 1, 0.95)"));
}

}  // namespace
}  // namespace cometune::model
