#include "drawing.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "python.hpp"

namespace cometune::cli {
namespace {

/// What transport finds on a grid of points, row by row from the north: pairs of a material (−1
/// outside the mesh) and how often it repeats.
std::vector<int> scan(const model::MeshType& type, double width, int pixels) {
  const model::GeometryView geometry = type.geometry.view();
  std::vector<int> runs;
  for (int row = 0; row < pixels; ++row) {
    for (int column = 0; column < pixels; ++column) {
      const model::Point point{((column + 0.5) / pixels - 0.5) * width,
                               (0.5 - (row + 0.5) / pixels) * width};
      const int material = type.shape.contains(point) ? geometry.locate(point).material : -1;
      if (runs.empty() || runs[runs.size() - 2] != material) {
        runs.insert(runs.end(), {material, 0});
      }
      ++runs.back();
    }
  }
  return runs;
}

}  // namespace

int draw(const model::Problem& problem, Json description, const std::string& file, bool force) {
  constexpr std::size_t most_scans = 48;
  constexpr int pixels = 500;
  model::require_geometry(problem, "--plot");
  const model::MeshShape& shape = problem.types[0].shape;
  const double width = std::max(shape.pitch, shape.depth());
  description["scan_width"] = width;
  for (std::size_t type = 0; type < std::min(problem.types.size(), most_scans); ++type) {
    description["scans"].push_back(scan(problem.types[type], width, pixels));
  }
  for (const model::Mesh& mesh : problem.meshes) {
    description["places"].push_back(
        {mesh.layer, mesh.type, mesh.turns, mesh.centre.x, mesh.centre.y});
  }
  description["force"] = force;
  // A file's name need not be UTF-8, which the JSON must be.
  std::vector<std::string> words{file};
  words.insert(words.end(), problem.files.begin(), problem.files.end());
  return run_python("draw", words, dump_json(description, -1));
}

}  // namespace cometune::cli
