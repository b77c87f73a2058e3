#include "cometune/solver/model/reader/outside_meshes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/base/digest.hpp"
#include "cometune/base/error.hpp"
#include "cometune/solver/model/limits.hpp"
#include "cometune/solver/storage/hdf5.hpp"

namespace cometune::model {
namespace {

int bounded_attribute(const storage::Hdf5Group& file, const std::string& name, int lowest,
                      int highest) {
  const std::int64_t value = file.integer(name);
  if (value < lowest || value > highest) {
    throw Failure(fmt::format("the library's '{}' is {}, and must be from {} to {}", name, value,
                              lowest, highest));
  }
  return static_cast<int>(value);
}

MeshType read_outside_mesh(const storage::Hdf5Group& file, const std::filesystem::path& path,
                           const std::string& member) {
  const std::string place = "meshes/" + member;
  const storage::Hdf5Group mesh = file.group(place);
  MeshType type{.name = mesh.text("name"),
                .shape = {bounded_attribute(file, "sides", 4, 6), file.number("pitch"),
                          mesh.number("height")}};
  const std::vector<double> centres = mesh.read<double>("pin_centres");
  for (std::size_t index = 0; index + 1 < centres.size(); index += 2) {
    type.pins.push_back({centres[index], centres[index + 1]});
  }
  type.pieces.resize(type.pins.size());
  Symmetry& identity = type.symmetries.emplace_back();
  identity.pin_images.resize(type.pins.size());
  std::iota(identity.pin_images.begin(), identity.pin_images.end(), 0);
  type.digest = Digest().add(path.string()).add(type.name).add(type.shape.height).hex();

  type.outside = {path, place, bounded_attribute(file, "groups", 1, limits::groups), mesh.has("k")};
  for (int face = 0; face < type.shape.faces(); ++face) {
    type.outside->spectra.push_back(mesh.text(fmt::format("spectrum_{}", face)));
  }
  return type;
}

bool same_shape(const MeshShape& first, const MeshShape& second) {
  const auto near = [](double one, double other) { return std::fabs(one - other) <= 1e-6 * other; };
  return first.sides == second.sides && near(first.pitch, second.pitch) &&
         near(first.width(1), second.width(1)) && near(first.height, second.height);
}

std::string describe_shape(const MeshShape& shape) {
  return fmt::format(
      "{} sides, pitch {:g} cm and {}", shape.sides, shape.pitch,
      shape.three_dimensional() ? fmt::format("height {:g} cm", shape.height) : "no height");
}

/// `face` is in the core's frame.
const std::string& spectrum_of(const Problem& problem, const Mesh& mesh, int face) {
  const MeshType& type = problem.types[mesh.type];
  return type.outside->spectra[Motion{type.shape.sides - mesh.turns}.face(type.shape, face)];
}

std::string describe_face(const Problem& problem, const Mesh& mesh, int face) {
  return fmt::format("{} (layer {}, row {}, column {}) has the spectrum {}",
                     quote(problem.types[mesh.type].name), mesh.layer + 1, mesh.row + 1,
                     mesh.column + 1, quote(spectrum_of(problem, mesh, face)));
}

}  // namespace

OutsideMeshes::OutsideMeshes(const Entry& responses) : entry_(responses) {
  const std::filesystem::path path = absolute(responses.named_file());
  try {
    const auto file = storage::Hdf5Group::open_format(path, outside_format, outside_format_version);
    orders_ = {bounded_attribute(file, "space", 0, limits::order),
               bounded_attribute(file, "angle", 0, limits::order)};
    for (const std::string& member : file.group("meshes").members()) {
      offered_.push_back(read_outside_mesh(file, path, member));
    }
  } catch (const Failure& error) {
    responses.fail(error.what());
  }
}

void OutsideMeshes::check(const Entry& name) {
  Names known;
  for (const MeshType& type : offered_) {
    known.push_back(type.name);
  }
  if (std::ranges::count(known, name.text()) == 0) {
    name.fail(fmt::format("the library has no mesh {}; {}", quote(name.text()),
                          suggest(name.text(), known)));
  }
}

int OutsideMeshes::type_of(const Filling& filling, const MeshShape& shape) {
  const Entry& name = *filling.name;
  const auto fits = [&](const MeshType& type) {
    return type.name == name.text() && same_shape(type.shape, shape);
  };
  if (const auto found = std::ranges::find_if(used_, fits); found != used_.end()) {
    return static_cast<int>(found - used_.begin());
  }
  const auto found = std::ranges::find_if(offered_, fits);
  if (found == offered_.end()) {
    const MeshType& other = *std::ranges::find(offered_, name.text(), &MeshType::name);
    name.fail(fmt::format(
        "the core needs mesh {} with {}, and the library has it with {}; make them agree",
        quote(other.name), describe_shape(shape), describe_shape(other.shape)));
  }
  used_.push_back(*found);
  return static_cast<int>(used_.size()) - 1;
}

void OutsideMeshes::finish(Problem& problem) {
  problem.types = std::move(used_);
  problem.orders = orders_;
  const MeshShape& shape = problem.types.front().shape;
  for (const Mesh& mesh : problem.meshes) {
    for (int face = 0; face < shape.faces(); ++face) {
      if (mesh.links[face].kind != Link::Kind::neighbour) {
        continue;
      }
      const Mesh& other = problem.meshes[mesh.links[face].mesh];
      if (spectrum_of(problem, mesh, face) != spectrum_of(problem, other, shape.opposite(face))) {
        entry_.fail(
            fmt::format("two meshes weight the face between them differently, so their moments "
                        "mean different things: {}, "
                        "and {}; use responses made for each other",
                        describe_face(problem, mesh, face),
                        describe_face(problem, other, shape.opposite(face))));
      }
    }
  }
}

}  // namespace cometune::model
