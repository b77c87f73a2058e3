#pragma once

#include <gmock/gmock.h>

#include <string>

#include "cometune/base/error.hpp"
#include "cometune/solver/model/reader/read_problem.hpp"
#include "scratch_folder.hpp"

namespace cometune::model {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Tests rely on its line numbers.
inline const std::string small_problem = R"(version: 1
materials:
  fuel:
    total: [0.3, 1.0]
    absorption: [0.01, 0.1]
    nu_fission: [0.005, 0.15]
    chi: [1, 0]
    scatter: [[0.27, 0.02], [0, 0.9]]
  water: {total: [0.25, 2.0], scatter: [[0.2, 0.049], [0, 1.98]]}
  steel: {total: [0.4, 0.9], scatter: [[0.39, 0.005], [0, 0.8]]}
universes:
  rod: {pin: {radii: [0.4], fills: [fuel, water]}}
  block:
    lattice:
      shape: square
      pitch: 1.0
      legend: {R: rod, W: water}
      map:
        - R R W
        - R W W
        - W W W
core:
  shape: square
  pitch: 3.0
  legend: {B: block, S: steel}
  map:
    - B S
    - B B
  boundary: {west: reflective, sides: vacuum}
expansion: {space: 2, angle: 1}
histories: 10000000
)";

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

inline Problem read_text(const std::string& text) {
  return read_problem(testing::ScratchFolder().write("problem.yaml", text));
}

inline std::string refusal(const std::string& text) {
  try {
    read_text(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

/// The small problem's materials and `rod`, with more universes (from line 13) and another core.
inline std::string with_core(const std::string& universes, const std::string& core) {
  return small_problem.substr(0, small_problem.find("  block:")) + universes + "\ncore: " + core;
}

/// A core of one mesh, filled with the universe `mesh`.
inline std::string one_mesh(const std::string& universes, const std::string& shape, double pitch) {
  return with_core(universes, "{shape: " + shape + ", pitch: " + ::testing::PrintToString(pitch) +
                                  ", legend: {M: mesh}, map: [M], boundary: {sides: vacuum}}");
}

inline std::string material_at(const MeshType& type, Point point, double z = 0) {
  const int material = type.geometry.view().locate(point, z).material;
  return material < 0 ? "undefined" : type.materials.at(material).name;
}

MATCHER_P2(At, x, y, "") {
  *result_listener << "which is (" << arg.x << ", " << arg.y << ")";
  return std::hypot(arg.x - x, arg.y - y) < 1e-5;
}

}  // namespace cometune::model
