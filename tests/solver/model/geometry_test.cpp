#include <numbers>
#include <random>

#include "small_problem.hpp"

namespace cometune::model {
namespace {

constexpr double row_step = std::numbers::sqrt3 / 2;

MeshType read_mesh(const std::string& universes, const std::string& shape, double pitch) {
  return read_text(one_mesh(universes, shape, pitch)).types.at(0);
}

std::string lattice(const std::string& shape, const std::string& rest) {
  return "  mesh: {lattice: {shape: " + shape +
         ", pitch: 1, legend: {R: rod, F: fuel, W: water, S: steel}, " + rest + "}}";
}

/// Compares `locate` with a formula at random points of the mesh.
template <class Formula>
void expect_materials(const MeshType& type, Formula formula) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> coordinate(-type.shape.pitch * 0.6,
                                                    type.shape.pitch * 0.6);
  for (int trial = 0; trial < 20'000; ++trial) {
    const Point point{coordinate(random), coordinate(random)};
    if (type.shape.contains(point)) {
      ASSERT_EQ(material_at(type, point), formula(point.x, point.y)) << point.x << ", " << point.y;
    }
  }
}

TEST(Geometry, SquareMapsRunNorthToSouth) {
  const MeshType type = read_mesh(lattice("square", "map: [R R S, F W W, W W W]"), "square", 3);
  EXPECT_EQ(material_at(type, {1, 1}), "steel");
  EXPECT_EQ(material_at(type, {0.39, 1}), "fuel");
  EXPECT_EQ(material_at(type, {0.41, 1}), "water");
  EXPECT_THAT(type.pins, ElementsAre(At(-1, 1), At(0, 1), At(-1, 0)));
  EXPECT_EQ(type.geometry.view().locate({-1.49, 0.49}).pin, 2);
  EXPECT_EQ(type.geometry.view().locate({0.41, 1}).pin, -1);
  EXPECT_EQ(type.symmetries.size(), 1);
}

TEST(Geometry, HexagonalCellsHoldThePointsNearestTheirCentres) {
  const std::vector<std::string> rows = {"FS", "SWF", "FSFS", "WFS"};
  for (const int degrees : {0, 90, 17}) {
    const MeshType type =
        read_mesh(lattice("hexagonal", "outer: water, map: [F S, S W F, F S F S, W F S], rotate: " +
                                           std::to_string(degrees)),
                  "hexagonal", 7);
    const double angle = degrees * std::numbers::pi / 180;
    expect_materials(type, [&](double x, double y) {
      for (int row = 0; row < rows.size(); ++row) {
        for (int column = 0; column < rows[row].size(); ++column) {
          const Point offset{
              x * std::cos(angle) + y * std::sin(angle) - column + (rows[row].size() - 1) / 2.0,
              y * std::cos(angle) - x * std::sin(angle) - (1.5 - row) * row_step};
          if (MeshShape{6, 1}.contains(offset)) {
            return rows[row][column] == 'F' ? "fuel" : rows[row][column] == 'S' ? "steel" : "water";
          }
        }
      }
      return "water";
    });
    EXPECT_EQ(type.pins.size(), 5);
  }
}

TEST(Geometry, NestedUniversesTurnWithTheirParents) {
  const MeshType type = read_mesh(
      "  corner: {lattice: {shape: square, pitch: 1, legend: {R: rod, W: water}, map: [W R, W "
      "W]}}\n"
      "  mesh: {lattice: {shape: square, pitch: 2, rotate: 90, map: [A B, W W],\n"
      "         legend: {A: corner, B: {fill: corner, rotate: 90}, W: water}}}",
      "square", 4);
  // Before the outer turn, the rods are at (−0.5, 1.5) and (0.5, 1.5).
  EXPECT_THAT(type.pins, ElementsAre(At(-1.5, 0.5), At(-1.5, -0.5)));
  ASSERT_EQ(type.symmetries.size(), 2);
  EXPECT_EQ(type.symmetries[1].motion, (Motion{0, true}));
  EXPECT_THAT(type.symmetries[1].pin_images, ElementsAre(1, 0));
}

TEST(Geometry, EdgesAndCornersAreLocated) {
  for (const MeshType& type :
       {read_mesh(lattice("square", "map: [F F F, F W F, F F F]"), "square", 3),
        read_mesh(lattice("hexagonal", "map: [F]"), "hexagonal", 1),
        read_mesh(lattice("square", "map: [F]"), "square", 1.000001),
        read_mesh("  mesh: {csg: {surfaces: {e: {x_plane: 1}, w: {x_plane: -1}},\n"
                  "               cells: [{region: +w -e, fill: fuel}]}}",
                  "square", 2)}) {
    for (int face = 0; face < type.shape.sides; ++face) {
      const Point normal = type.shape.normal(face);
      for (const double past : {-1e-13, 0.0, 1e-13, 1e-8}) {
        for (const double share : {-0.5, -1.0 / 6, 0.0, 0.3, 0.5}) {
          const double out = type.shape.pitch / 2 + past;
          const double along = share * (type.shape.side_length() + 2 * past);
          const Point point{out * normal.x - along * normal.y, out * normal.y + along * normal.x};
          EXPECT_EQ(material_at(type, point), "fuel");
          EXPECT_GE(type.geometry.view().locate(point).pin, 0);
        }
      }
    }
  }
}

TEST(Geometry, OnlyWhatShowsIsListed) {
  // The outer rods reach to 0.6 from the axes, and the corner rods' nearest point is at 0.717.
  const std::string rods = lattice("square", "outer: steel, map: [R R R, R R R, R R R]");
  EXPECT_EQ(read_mesh(rods, "square", 1.2).pins.size(), 1);
  EXPECT_EQ(read_mesh(rods, "square", 1.201).pins.size(), 5);
  EXPECT_EQ(read_mesh(rods, "square", 1.44).pins.size(), 9);
  EXPECT_EQ(read_mesh(rods, "square", 3).materials.size(), 2);
  EXPECT_EQ(read_mesh(rods, "square", 3.001).materials.size(), 3);
}

TEST(Geometry, TheFuelRingsOfAPinAreOnePin) {
  const MeshType type = read_mesh(
      "  mesh: {pin: {radii: [0.1, 0.2, 0.3], fills: [fuel, steel, fuel, water]}}", "square", 1);
  ASSERT_THAT(type.pins, ElementsAre(At(0, 0)));
  EXPECT_EQ(type.geometry.view().locate({0.25, 0}).pin, 0);
  expect_materials(type, [](double x, double y) {
    const char* names[] = {"fuel", "steel", "fuel", "water"};
    return names[std::min(3, static_cast<int>(10 * std::hypot(x, y)))];
  });
}

TEST(Geometry, ARingMayHoldALattice) {
  const MeshType type = read_mesh(
      "  rods: {lattice: {shape: square, pitch: 1, legend: {R: rod}, map: [R R, R R]}}\n"
      "  mesh: {pin: {radii: [0.9, 1.1], fills: [rods, steel, water]}}",
      "hexagonal", 3);
  EXPECT_EQ(type.pins.size(), 4);
  EXPECT_EQ(type.symmetries.size(), 4);
  expect_materials(type, [](double x, double y) {
    const bool in_rod = std::hypot(std::fabs(x) - 0.5, std::fabs(y) - 0.5) < 0.4;
    const double radius = std::hypot(x, y);
    return radius < 0.9 && in_rod ? "fuel" : radius > 0.9 && radius < 1.1 ? "steel" : "water";
  });
}

TEST(Symmetries, AreProvedForTensOfThousandsOfPins) {
  std::string row;
  std::string map = "map: [";
  for (int count = 0; count < 170; ++count) {
    row += "R ";
  }
  for (int count = 0; count < 170; ++count) {
    map += row + ", ";
  }
  EXPECT_EQ(read_mesh(lattice("square", map + "]"), "square", 170).symmetries.size(), 8);
}

TEST(Symmetries, OnlyTrueOnesAreFound) {
  const auto count = [](const std::string& shape, const std::string& map, const std::string& mesh) {
    return read_mesh(lattice(shape, "outer: water, map: " + map), mesh, 6).symmetries.size();
  };
  EXPECT_EQ(count("square", "[W R W W, W W W R, R W W W, W W R W]", "square"), 4);  // pinwheel
  EXPECT_EQ(count("square", "[R R W, R W W, W W W]", "square"), 2);
  EXPECT_EQ(count("square", "[R R]", "square"), 4);
  EXPECT_EQ(count("square", "[R F]", "square"), 2);
  EXPECT_EQ(count("hexagonal", "[R W, W W R, R W]", "hexagonal"), 6);
  EXPECT_EQ(count("hexagonal", "[R R, R W R, R R]", "square"), 4);
  EXPECT_EQ(count("hexagonal", "[R R, R W R, R R], rotate: 0.01", "hexagonal"), 6);
  EXPECT_EQ(read_mesh("  thin: {pin: {radii: [0.3999], fills: [fuel, water]}}\n"
                      "  mesh: {lattice: {shape: square, pitch: 1, legend: {R: rod, T: thin},\n"
                      "                   map: [R R, R T]}}",
                      "square", 2)
                .symmetries.size(),
            2);
}

const std::string vessel = R"(  mesh:
    csg:
      surfaces:
        tube: {cylinder: {centre: [0.5, 0], radius: 0.5}}
        hole: {cylinder: {centre: [0.5, 0], radius: 0.2}}
        slant: {plane: {normal: [1, 1], offset: -1}}
        lid: {y_plane: 1.5}
      cells:
        - {region: -tube +hole, fill: fuel}
        - {region: -hole, fill: fuel}
        - {region: -slant | +lid, fill: steel}
        - {region: ~(-tube | -slant | lid), fill: rod, translate: [0, 1]}
)";

TEST(Cells, FollowTheirRegions) {
  const MeshType type = read_mesh(vessel, "square", 4);
  EXPECT_THAT(type.pins, ElementsAre(At(0, 1), At(0.5, 0)));
  EXPECT_EQ(type.symmetries.size(), 1);
  expect_materials(type, [](double x, double y) {
    const bool fuel = std::hypot(x - 0.5, y) < 0.5 || std::hypot(x, y - 1) < 0.4;
    return fuel ? "fuel" : x + y < -1 || y > 1.5 ? "steel" : "water";
  });
  const std::string first = "        - {region: -tube +hole, fill: fuel}\n";
  const std::string reordered =
      replaced(vessel, first, "") + replaced(first, "-tube +hole", "hole & -tube");
  EXPECT_EQ(read_mesh(replaced(reordered, "tube", "a"), "square", 4).digest, type.digest);
}

TEST(Cells, MistakesAreLocated) {
  const auto message = [](const std::string& from, const std::string& to) {
    return refusal(one_mesh(replaced(vessel, from, to), "square", 4));
  };
  EXPECT_THAT(message("-tube +hole", "-tube"),
              AllOf(HasSubstr(":22: "), HasSubstr("(0.5, 0)"), HasSubstr("the one on line 21")));
  EXPECT_THAT(message("        - {region: -hole, fill: fuel}\n", ""),
              AllOf(HasSubstr("leaves its point (0.5, 0)"), HasSubstr("undefined")));
  EXPECT_THAT(message("-hole", "-hoel"), HasSubstr("did you mean 'hole'?"));
  EXPECT_THAT(message("-hole", "(-hole"), HasSubstr("match the brackets"));
  EXPECT_THAT(message("-hole", "-hole |"), HasSubstr("surface is missing"));
  EXPECT_THAT(message("y_plane: 1.5", "sphere: {radius: 1}"), HasSubstr("the core is 2-D"));
}

TEST(Cells, ManyAreFoundInFewSteps) {
  std::string surfaces;
  std::string cells;
  std::string between;
  for (int rod = 0; rod < 256; ++rod) {
    const int row = rod / 16;
    const std::string name = "c" + std::to_string(rod);
    surfaces += name + ": {cylinder: {radius: 0.45, centre: [" + std::to_string(rod % 16 - 7.5) +
                ", " + std::to_string(row - 7.5) + "]}}, ";
    cells += "{region: -" + name + ", fill: fuel}, ";
    between += " +" + name;
  }
  const MeshType type = read_mesh("  mesh: {csg: {surfaces: {" + surfaces + "}, cells: [" + cells +
                                      "{fill: water, region:" + between + "}]}}",
                                  "square", 16);
  EXPECT_EQ(type.symmetries.size(), 8);
  ASSERT_EQ(type.pins.size(), 256);
  expect_materials(type, [](double x, double y) {
    const bool fuel = std::hypot(x - std::floor(x) - 0.5, y - std::floor(y) - 0.5) < 0.45;
    return fuel ? "fuel" : "water";
  });
  for (const Point point : {type.pins[0], type.pins[100], type.pins[255], Point{3, 3}}) {
    int steps = 0;
    for (int target = type.geometry.root.index; target >= 0; ++steps) {
      target = type.geometry.branches[target].next(point);
    }
    EXPECT_LE(steps, 20);
  }
}

}  // namespace
}  // namespace cometune::model
