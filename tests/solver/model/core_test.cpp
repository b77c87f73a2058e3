#include <numbers>
#include <set>

#include "small_problem.hpp"

namespace cometune::model {
namespace {

constexpr int vacuum = -1;
constexpr int reflective = -2;

std::vector<int> links(const Problem& problem, int mesh) {
  std::vector<int> targets;
  for (int face = 0; face < problem.types[0].shape.faces(); ++face) {
    const Link& link = problem.meshes.at(mesh).links[face];
    targets.push_back(link.kind == Link::Kind::reflective ? reflective : link.mesh);
  }
  return targets;
}

std::string fuel_core(const std::string& shape, const std::string& rest) {
  return with_core("",
                   "{shape: " + shape + ", pitch: 2, legend: {F: fuel, W: water}, " + rest + "}");
}

TEST(Core, AJaggedFaceTakesTheBoundaryItFaces) {
  const Problem problem = read_text(
      fuel_core("square", "map: [F F ., W F F], boundary: {north: reflective, sides: vacuum}"));
  EXPECT_THAT(links(problem, 1), ElementsAre(vacuum, reflective, 0, 3));
  EXPECT_THAT(links(problem, 4), ElementsAre(vacuum, reflective, 3, vacuum));
  EXPECT_THAT(problem.meshes[0].centre, At(-2, 1));
  EXPECT_THAT(problem.types[0].pins, ElementsAre(At(0, 0)));
}

TEST(Core, HexagonalRowsAreCentred) {
  const Problem problem = read_text(fuel_core(
      "hexagonal", "map: [F ., F F F, F F], boundary: {northeast: reflective, sides: vacuum}"));
  EXPECT_THAT(problem.meshes[0].centre, At(-1, std::numbers::sqrt3));
  EXPECT_THAT(links(problem, 2), ElementsAre(3, reflective, 0, 1, 4, 5));
}

TEST(Core, PeriodicFacesWrap) {
  const Problem box =
      read_text(fuel_core("square",
                          "layers: [{height: 3, meshes: 3, map: [F W W, W W W]}], boundary: "
                          "{sides: periodic, top: periodic, bottom: periodic}"));
  EXPECT_THAT(links(box, 0), ElementsAre(1, 3, 2, 3, 12, 6));
  EXPECT_DOUBLE_EQ(box.meshes[0].z, -1);

  // In the tiling by seven, each mesh touches all the other six.
  const std::string periodic = ", boundary: {sides: periodic}";
  const Problem flower = read_text(fuel_core("hexagonal", "map: [F W, W W W, W W]" + periodic));
  for (int mesh = 0; mesh < 7; ++mesh) {
    std::vector<int> touched = links(flower, mesh);
    touched.push_back(mesh);
    EXPECT_THAT(touched, ::testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5, 6));
  }
  EXPECT_THAT(links(read_text(fuel_core("hexagonal", "map: [F]" + periodic)), 0),
              ::testing::Each(0));
  EXPECT_THAT(refusal(fuel_core("square", "map: [F F, F .]" + periodic)), HasSubstr("no partner"));
  EXPECT_THAT(refusal(fuel_core("hexagonal", "map: [F, F F, F]" + periodic)),
              HasSubstr("full hexagon"));
}

TEST(Core, EqualMeshesShareAType) {
  const Problem problem = read_text(with_core(
      "  twin: {pin: {radii: [4e-1], fills: [fuel, water]}}",
      "{shape: square, pitch: 2, legend: {A: rod, B: twin, T: {fill: rod, rotate: -90}}, layers: ["
      "{height: 42.84, meshes: 3, map: [A T]}, {height: 14.28, map: [B B]}, {height: 5, map: [A "
      ".]}],"
      " boundary: {sides: vacuum, top: reflective, bottom: vacuum}}"));
  ASSERT_EQ(problem.types.size(), 2);
  EXPECT_EQ(problem.types[0].name, "rod (14.28 cm)");
  EXPECT_EQ(problem.types[0].shape.height, 14.28);
  EXPECT_EQ(problem.meshes[1].turns, 3);
  EXPECT_THAT(links(problem, 7), ElementsAre(vacuum, vacuum, 6, vacuum, 5, reflective));
}

TEST(Core, DigestsFollowContentOnly) {
  std::set<std::string> digests = {read_text(small_problem).types[0].digest};
  const std::pair<std::string, std::string> changes[] = {
      {"[0.4]", "[0.4000001]"},
      {"0.15", "0.1500001"},
      {"- R R W", "- R W R"},
      {"pitch: 3.0", "pitch: 2.9"},
      {"chi: [1, 0]", "chi: [1, 0]\n    fuel: false"},
      {"pitch: 1.0", "pitch: 1.0\n      rotate: 90"}};
  for (const auto& [from, to] : changes) {
    EXPECT_TRUE(digests.insert(read_text(replaced(small_problem, from, to)).types[0].digest).second)
        << to;
  }

  for (const MeshType& type : read_problem("datasets/c5g7-3d-unrodded.yaml").types) {
    digests.insert(type.digest);
  }
  std::vector<std::string> fresh;
  for (const MeshType& type : read_problem("datasets/c5g7-3d-rodded-b.yaml").types) {
    if (!digests.contains(type.digest)) {
      fresh.push_back(type.name);
    }
  }
  EXPECT_THAT(fresh, ElementsAre("uo2_rodded", "mox_rodded"));
}

}  // namespace
}  // namespace cometune::model
