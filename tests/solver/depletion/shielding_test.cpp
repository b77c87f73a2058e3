#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "cometune/solver/depletion/regions.hpp"
#include "cometune/solver/nuclides/reader/problem_reader.hpp"
#include "on_each_device.hpp"

namespace cometune::nuclides {
namespace {

using model::Material;
using model::Problem;
using std::numbers::pi;

/// That of U238's resonance at 6.67 eV.
constexpr int resonance_group = 26;

ProblemReader& reader() {
  static ProblemReader one({.nuclear_data = "datasets/nuclear-data"});
  return one;
}

model::Entry text_of(const std::string& core) {
  return model::parse_yaml(R"(
version: 1
temperature: 600
materials:
  fuel: {formula: UO2, enrichment: 3, density: 10.3}
  hot: {formula: UO2, enrichment: 3, density: 10.3, temperature: 1500}
  twin: {formula: UO2, enrichment: 3.001, density: 10.3}
  poison: {weights: {UO2: 95, Gd2O3: 5}, enrichment: 2, density: 10, rings: 4}
  water: {formula: H2O, density: 0.7, boron_ppm: 500}
  coolant: {nuclides: {H1: 0.05, O16: 0.025, B10: 1.0e-5}, thermal: gas}
  glass: {weights: {B2O3: 12.5, SiO2: 87.5}, density: 2.2}
  trace: {nuclides: {U238: 1.0e-9, H2O: 0.03}}
universes:
  rod: {pin: {radii: [0.4], fills: [fuel, water]}}
  odd: {pin: {radii: [0.4], fills: [twin, water]}}
  dark: {pin: {radii: [0.4], fills: [poison, water]}}
  rim: {pin: {radii: [0.38, 0.4], fills: [hot, fuel, water]}}
  cells:
    csg:
      surfaces: {inner: {cylinder: {radius: 0.3}}, outer: {cylinder: {radius: 0.4}}}
      cells: [{region: -inner, fill: fuel}, {region: +inner -outer, fill: fuel}]
      outer: water
  rods: {lattice: {shape: square, pitch: 1.3, legend: {R: rod}, map: [R R, R R], outer: water}}
core:
  legend: {R: rod, O: odd, D: dark, M: rim, W: water, T: trace, A: rods, C: cells, L: coolant, G: glass}
  )" + core,
                           "test.yaml");
}

std::string squares(const std::string& map, double pitch = 1.3, const std::string& more = "") {
  return "shape: square\n  pitch: " + std::to_string(pitch) + "\n  map: " + map +
         "\n  boundary: {sides: reflective" + more + "}";
}

class Shielding : public testing::OnEachDevice {
 protected:
  std::map<std::string, Material> shielded(const std::string& core, Device& where) {
    const Problem problem = reader().read_unshielded(text_of(core));
    SelfShielding shielding({problem.types, problem.meshes}, reader().library(), where);
    std::map<std::string, Material> by_name;
    for (const Material& material : shielding.shield()) {
      by_name[material.name] = material;
    }
    return by_name;
  }

  double absorption(const std::string& core, const std::string& name = "fuel") {
    return shielded(core, *device).at(name).absorption[resonance_group];
  }
};

/// Mughabghab's Atlas gives 275 ± 3 b above 0.5 eV.
TEST_P(Shielding, ATraceOfUraniumHasThePublishedResonanceIntegral) {
  const Problem problem = reader().read_unshielded(text_of(squares("[T]")));
  SelfShielding shielding({problem.types, problem.meshes}, reader().library(), *device);
  shielding.shield();
  const std::vector<double>& bounds = reader().library().structure().bounds;
  std::vector<float> flux(69);
  for (int group = 0; bounds[group] > 0.5; ++group) {
    flux[group] = static_cast<float>(std::log(bounds[group] / bounds[group + 1]));
  }
  // U238 is the last of the terms.
  const std::vector<float> rates = shielding.mixtures().rates(flux);
  EXPECT_NEAR(rates[rates.size() - transmutations + by_capture], 275, 3);
}

TEST_P(Shielding, OnePinAmongThousandsIsShieldedAsItsLikeNeighboursAre) {
  constexpr int across = 200;
  std::string row = "R";
  for (int column = 1; column < across; ++column) {
    row += " R";
  }
  std::string map = "[O" + row.substr(1);
  for (int index = 1; index < across; ++index) {
    map += ", " + row;
  }
  const auto materials = shielded(squares(map + "]"), *device);
  EXPECT_NEAR(materials.at("twin").absorption[resonance_group] /
                  materials.at("fuel").absorption[resonance_group],
              1, 0.015);
}

TEST_P(Shielding, EveryGroupBalances) {
  for (const auto& [name, material] : shielded(squares("[R D]"), *device)) {
    // Below the threshold of (n,2n), scattering makes no neutrons.
    for (int group = 2; group < 69; ++group) {
      const double* row = &material.scatter[0][group * 69];
      const double sum = std::reduce(row, row + 69, material.absorption[group]);
      EXPECT_NEAR(sum / material.total[group], 1, 2e-4) << name << " in group " << group;
    }
  }
}

TEST_P(Shielding, NeighboursShadeAPinAndItsRimShadesItsMiddle) {
  const double in_lattice = absorption(squares("[R]"));
  // By Wigner's rule, a pure absorber's integral goes as √(1 − C), and Dancoff's C is 0.3 here. The
  // pellet's oxygen makes that less.
  const double gain = absorption(squares("[R W W, W W W, W W W]")) / in_lattice;
  EXPECT_GT(gain, 1.03);
  EXPECT_LT(gain, 1 / std::sqrt(0.7));
  const auto rings = shielded(squares("[M]"), *device);
  EXPECT_GT(rings.at("fuel").absorption[resonance_group],
            2 * rings.at("hot").absorption[resonance_group]);
}

TEST_P(Shielding, ALatticeIsTheSameHoweverItIsCutIntoMeshes) {
  const double one_pin = absorption(squares("[R]"));
  EXPECT_NEAR(absorption(squares("[R R R, R R R]")) / one_pin, 1, 4e-3);
  EXPECT_NEAR(absorption(squares("[A]", 2.6)) / one_pin, 1, 4e-3);
  // Hexagons of the same area shade each other almost as squares do.
  EXPECT_NEAR(
      absorption("shape: hexagonal\n  pitch: 1.397\n  map: [R]\n  boundary: {sides: periodic}") /
          one_pin,
      1, 0.015);
  EXPECT_NEAR(
      absorption(
          "shape: square\n  pitch: 1.3\n  layers: [{height: 2, map: [R]}, {height: 5, map: [R]}]\n"
          "  boundary: {sides: reflective, top: vacuum, bottom: reflective}") /
          one_pin,
      1, 4e-3);
}

TEST_P(Shielding, AGpuAgreesWithTheCpu) {
  if (GetParam() == "cpu") {
    GTEST_SKIP() << "is for a GPU";
  }
  const auto on_cpu = shielded(squares("[R D, W M]"), *open_device("cpu"));
  for (const auto& [name, material] : shielded(squares("[R D, W M]"), *device)) {
    const Material& expected = on_cpu.at(name);
    for (int group = 0; group < 69; ++group) {
      EXPECT_NEAR(material.absorption[group] / expected.absorption[group], 1, 5e-4) << name;
    }
    for (int order = 0; order < 4; ++order) {
      EXPECT_THAT(material.scatter[order],
                  ::testing::Pointwise(::testing::DoubleNear(5e-4), expected.scatter[order]));
    }
    EXPECT_THAT(material.chi, ::testing::Pointwise(::testing::DoubleNear(1e-5), expected.chi));
  }
}

COMETUNE_ON_EACH_DEVICE(Shielding);

depletion::DividedProblem divided(const std::string& core) {
  return depletion::divide_into_regions(reader().read_unshielded(text_of(core)));
}

TEST(Regions, PinsBurnTogetherOnlyIfTheCoreMakesThemAlike) {
  const auto count = [](const std::string& core) { return divided(core).regions.size(); };
  EXPECT_EQ(count(squares("[R R R, R W R, R R R]")), 2);
  EXPECT_EQ(count(squares("[R R R, R W R, R R R]", 1.3, ", west: vacuum")), 5);
  EXPECT_EQ(count(squares("[R R R, R R R, R R W]")), 5);
  EXPECT_EQ(count(squares("[R W R, R R R, R R W]")), 7);
  EXPECT_EQ(count(squares("[C C]")), 2);
  EXPECT_EQ(count(squares("[A]", 2.6)), 1);
  EXPECT_EQ(count(squares("[A W]", 2.6)), 2);
  EXPECT_EQ(count("shape: hexagonal\n  pitch: 1.3\n  map: [R R, R R R, R R]\n  boundary: {sides: "
                  "reflective}"),
            2);
}

TEST(Regions, BoronBurnsInGlassAndNotInWater) {
  const auto regions = divided(squares("[R L G W]")).regions;
  ASSERT_EQ(regions.size(), 2);
  EXPECT_EQ(regions[1].material, "glass");
}

TEST(Regions, RingsHaveEqualAreasAndACutPinWhatIsLeftOfIt) {
  const depletion::DividedProblem rings = divided(squares("[D D]"));
  ASSERT_EQ(rings.regions.size(), 4);
  for (const depletion::Region& region : rings.regions) {
    EXPECT_NEAR(region.area, 2 * pi * 0.16 / 4, 1e-5);
  }
  EXPECT_THAT(rings.of_pins, ::testing::Each(::testing::ElementsAre(0, 1, 2, 3)));
  // The mesh's edges run through the middles of the four pins.
  EXPECT_NEAR(divided(squares("[A]", 1.3)).regions.at(0).area, pi * 0.16, 1e-5);
}

}  // namespace
}  // namespace cometune::nuclides
