#include "cometune/solver/output/powers.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

namespace cometune::output {
namespace {

/// Drops the rounding error of adding up pitches, so that a centre reads 0.63 and not 0.6299….
double to_nanometre(double length) {
  return std::round(length * 1e7) / 1e7 + 0.0;
}

}  // namespace

Powers powers_of(const model::Problem& problem, const std::vector<double>& fissions) {
  Powers powers{.meshes = std::vector<double>(problem.meshes.size())};
  double total = 0;
  double pin_length = 0;
  double mesh_length = 0;
  for (int index = 0; index < problem.meshes.size(); ++index) {
    const model::Mesh& mesh = problem.meshes[index];
    const model::MeshType& type = problem.types[mesh.type];
    const double height = type.shape.three_dimensional() ? type.shape.height : 1;
    for (const model::Point& centre : type.pins) {
      const model::Point turned = model::Motion{mesh.turns}(type.shape, centre);
      const double rate = fissions[powers.pins.size()];
      powers.pins.push_back({index, mesh.layer, to_nanometre(mesh.centre.x + turned.x),
                             to_nanometre(mesh.centre.y + turned.y), to_nanometre(mesh.z),
                             rate / height});
      powers.meshes[index] += rate / height;
      total += rate;
      pin_length += height;
    }
    mesh_length += type.pins.empty() ? 0 : height;
  }
  if (total != 0) {
    for (PinPower& pin : powers.pins) {
      pin.power *= pin_length / total;
    }
    for (double& power : powers.meshes) {
      power *= mesh_length / total;
    }
  }
  return powers;
}

std::string pin_powers_csv(const Powers& powers) {
  fmt::memory_buffer text;
  fmt::format_to(std::back_inserter(text), "mesh,layer,x,y,z,power\n");
  for (const PinPower& pin : powers.pins) {
    fmt::format_to(std::back_inserter(text), "{},{},{},{},{},{}\n", pin.mesh, pin.layer, pin.x,
                   pin.y, pin.z, pin.power);
  }
  return fmt::to_string(text);
}

}  // namespace cometune::output
