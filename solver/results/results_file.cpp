#include "cometune/solver/results/column.hpp"
#include "cometune/solver/results/pin_volumes.hpp"
#include "cometune/solver/results/results.hpp"
#include "cometune/solver/storage/hdf5.hpp"

namespace cometune::results {
namespace {

using storage::Hdf5Group;

void write_types(const Hdf5Group& group, const Results& results) {
  using model::MeshType;
  const std::vector<MeshType>& types = results.problem.types;
  group.write_texts("name", column(types, &MeshType::name));
  group.write_texts("digest", column(types, &MeshType::digest));
  if (results.problem.has_outside_responses()) {
    std::vector<std::string> spectra;
    for (const MeshType& type : types) {
      spectra.insert(spectra.end(), type.outside->spectra.begin(), type.outside->spectra.end());
    }
    group.write_texts("spectra", spectra);
  }
  group.write("pins", column(types, [](const MeshType& type) {
                return std::int64_t{std::ssize(type.pins)};
              }));
  group.write("height", column(types, [](const MeshType& type) { return type.shape.height; }));
}

/// [mesh][face]: the mesh beyond, or −1 for vacuum and −2 for a face that turns neutrons back.
std::vector<std::int32_t> neighbours_of(const model::Problem& problem) {
  using Kind = model::Link::Kind;
  std::vector<std::int32_t> neighbours;
  for (const model::Mesh& mesh : problem.meshes) {
    for (const model::Link& link :
         std::span(mesh.links).first(problem.types[mesh.type].shape.faces())) {
      const int boundary = link.kind == Kind::vacuum ? -1 : -2;
      neighbours.push_back(link.passes() ? link.mesh : boundary);
    }
  }
  return neighbours;
}

std::vector<double> watts_of(const Results& results) {
  const std::vector<double>& fissions = results.powers.fissions;
  const double scale = results.rating->watts / fissions_in_core(results.problem, results.rates);
  return column(fissions, [&](double rate) { return scale * rate; });
}

std::vector<double> by_mesh(const Results& results, const std::vector<double>& by_pin) {
  std::vector<double> sums(results.problem.meshes.size());
  for (std::size_t pin = 0; pin < by_pin.size(); ++pin) {
    sums[results.powers.pins[pin].mesh] += by_pin[pin];
  }
  return sums;
}

void write_meshes(const Hdf5Group& group, const Results& results) {
  using model::Mesh;
  const model::Problem& problem = results.problem;
  const std::vector<Mesh>& meshes = problem.meshes;
  group.write("type", column(meshes, &Mesh::type));
  group.write("turns", column(meshes, &Mesh::turns));
  group.write("layer", column(meshes, &Mesh::layer));
  group.write("row", column(meshes, &Mesh::row));
  group.write("column", column(meshes, &Mesh::column));
  group.write("x", column(meshes, [](const Mesh& mesh) { return mesh.centre.x; }));
  group.write("y", column(meshes, [](const Mesh& mesh) { return mesh.centre.y; }));
  group.write("z", column(meshes, &Mesh::z));
  if (problem.symmetry.size() > 1) {
    group.write("copies", column(meshes, &Mesh::copies));
  }
  group.write("height", column(meshes, [&](const Mesh& mesh) {
                return problem.types[mesh.type].shape.height;
              }));

  const Rates& rates = results.rates;
  const std::size_t groups = problem.groups;
  const std::size_t faces = problem.types.front().shape.faces();
  group.write("power", results.powers.meshes);
  if (results.powers.has_sigmas()) {
    group.write("power_sigma", results.powers.mesh_sigmas);
  }
  group.write("production", rates.production);
  group.write("absorption", rates.absorption);
  group.write("flux", rates.flux, {meshes.size(), groups});
  group.write("incoming_current", rates.incoming, {meshes.size(), faces, groups});
  if (!results.importance.empty()) {
    group.write("importance", results.importance, {meshes.size(), faces, groups});
  }
  group.write("neighbours", neighbours_of(problem), {meshes.size(), faces});
  group.write("fissions", by_mesh(results, results.powers.fissions));
  group.write("slices", column(meshes, [&](const Mesh& mesh) {
                return problem.types[mesh.type].slicing().slices;
              }));
  if (results.rating) {
    group.write("watts", by_mesh(results, watts_of(results)));
  }
}

void write_pin_details(const Hdf5Group& group, const Results& results) {
  const model::Problem& problem = results.problem;
  const std::vector<double> volumes = pin_volumes(problem);
  std::vector<double> flux = results.rates.pin_track_length;
  for (std::size_t entry = 0; entry < flux.size(); ++entry) {
    flux[entry] /= volumes[entry / problem.groups];
  }
  group.write("volume", volumes);
  group.write("flux", flux, {volumes.size(), static_cast<std::size_t>(problem.groups)});
  group.write("absorption", results.rates.pin_absorption);
  group.write("production", results.rates.pin_production);
  group.write("fissions", results.powers.fissions);
}

void write_pins(const Hdf5Group& group, const Results& results) {
  const Powers& powers = results.powers;
  const std::vector<PinPower>& pins = powers.pins;
  group.write("mesh", column(pins, &PinPower::mesh));
  group.write("layer", column(pins, &PinPower::layer));
  group.write("x", column(pins, &PinPower::x));
  group.write("y", column(pins, &PinPower::y));
  group.write("z", column(pins, &PinPower::z));
  group.write("power", column(pins, &PinPower::power));
  group.write("share", column(pins, &PinPower::share));
  group.write("length", column(pins, &PinPower::length));
  if (powers.has_sigmas()) {
    group.write("power_sigma", column(pins, &PinPower::sigma));
  }
  if (results.rating) {
    group.write("watts", watts_of(results));
  }
  if (!results.rates.pin_track_length.empty()) {
    write_pin_details(group, results);
  }
}

void write_axial_powers(const Hdf5Group& file, const Powers& powers) {
  const Hdf5Group slices = file.create_group("slices");
  slices.write("power", powers.slices);
  if (!powers.slice_sigmas.empty()) {
    slices.write("power_sigma", powers.slice_sigmas);
  }
  const Hdf5Group axial = file.create_group("axial");
  axial.write("z", column(powers.levels, &Level::z));
  axial.write("height", column(powers.levels, &Level::height));
  axial.write("power", column(powers.levels, &Level::power));
}

void write_symmetry(const Hdf5Group& group, const std::vector<model::Motion>& motions) {
  group.write("turns", column(motions, &model::Motion::turns));
  group.write("mirrored",
              column(motions, [](model::Motion motion) { return int{motion.mirrored}; }));
}

void write_attributes(const Hdf5Group& file, const Results& results) {
  const model::Problem& problem = results.problem;
  file.set_text("title", problem.title);
  file.set_number("k", results.k);
  file.set_number("k_sigma", results.k_sigma);
  file.set_integer("converged", int{results.converged});
  file.set_number("production", results.rates.balance.production);
  file.set_number("absorption", results.rates.balance.absorption);
  file.set_number("leakage", results.rates.balance.leakage);
  file.set_integer("sides", problem.types.front().shape.sides);
  file.set_number("pitch", problem.types.front().shape.pitch);
  if (problem.types.front().shape.is_oblong()) {
    file.set_number("pitch_y", problem.types.front().shape.pitch_y);
  }
  file.set_integer("dimensions", problem.types.front().shape.three_dimensional() ? 3 : 2);
  file.set_integer("groups", problem.groups);
  if (results.rating) {
    if (const auto source = results.rating->neutrons_per_second(problem, results.rates)) {
      file.set_number("neutrons_per_second", *source);
    }
  }
  file.set_integer("seed", static_cast<std::int64_t>(problem.seed));
  file.set_text("version", results.origin.version);
  file.set_text("commit", results.origin.commit);
  file.set_text("summary", summary_json(results));
}

}  // namespace

void write_results_h5(const std::filesystem::path& path, const Results& results) {
  const auto file = Hdf5Group::create_format(path, "cometune-results", results_format_version);
  write_attributes(file, results);
  write_types(file.create_group("types"), results);
  write_meshes(file.create_group("meshes"), results);
  write_pins(file.create_group("pins"), results);
  if (results.problem.types.front().shape.three_dimensional()) {
    write_axial_powers(file, results.powers);
  }
  if (results.problem.symmetry.size() > 1) {
    write_symmetry(file.create_group("symmetry"), results.problem.symmetry);
  }
  results.section->add_to_file(file, results);
  file.flush();
}

}  // namespace cometune::results
