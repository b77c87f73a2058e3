#include "cometune/kernels/builtin_workloads.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cometune/base/error.hpp"
#include "cometune/kernels/workload_builder.hpp"

namespace cometune::kernels {
namespace {

constexpr std::int64_t applications_per_update = 100;

struct Builtin {
  std::string name;
  std::string likeness;
  CoreShape shape;  ///< no faces: not a core
};

std::vector<Builtin> builtins() {
  std::vector<std::int32_t> i2s(21, 121);
  i2s.insert(i2s.end(), 3, 392);
  return {
      {"vhtr", "a prismatic very-high-temperature reactor", {8, 540, {900, 120, 1346, 336}}},
      {"i2s", "the I2S light-water reactor", {6, 720, i2s}},
      {"ahtr",
       "a salt-cooled high-temperature reactor",
       {8, 720, {4032, 252, 252, 504, 980, 1560}}},
      {"depleted", "a depleted core with quarter symmetry", {6, 240, std::vector(929, 4)}},
      {"unique", "a core with no two meshes alike", {6, 240, std::vector(1000, 1)}},
      {"ragged", "a batch of 600 unequal matrices with 1 to 500 vectors each", {}},
      {"tiny", "the C5G7 2-D benchmark", {4, 140, {2, 2, 5}}},
  };
}

Builtin find_builtin(std::string_view name) {
  for (const Builtin& builtin : builtins()) {
    if (builtin.name == name) {
      return builtin;
    }
  }
  throw InputError(fmt::format("'{}' is not a built-in workload; they are {}", name,
                               fmt::join(builtin_workload_names(), ", ")));
}

/// Each mesh's type, with every type spread evenly through the core.
std::vector<std::int32_t> interleaved_types(const std::vector<std::int32_t>& meshes_per_type) {
  std::vector<std::pair<double, std::int32_t>> places;
  for (std::int32_t type = 0; type < meshes_per_type.size(); ++type) {
    for (std::int32_t mesh = 0; mesh < meshes_per_type[type]; ++mesh) {
      places.emplace_back((mesh + 0.5) / meshes_per_type[type], type);
    }
  }
  std::sort(places.begin(), places.end());
  std::vector<std::int32_t> types;
  types.reserve(places.size());
  for (const auto& place : places) {
    types.push_back(place.second);
  }
  return types;
}

/// Faces 2a and 2a + 1 look forward and back along axis a.
SparseMap neighbour_map(const CoreShape& shape, std::int64_t meshes) {
  const std::int64_t size = meshes * shape.faces * shape.moments;
  SparseMap map{size, size};
  const double side = std::pow(static_cast<double>(meshes), shape.faces <= 4 ? 1.0 / 2 : 1.0 / 3);
  const std::int64_t width = std::llround(side);
  // East, north, up, and the third lateral axis of a hexagonal lattice.
  const std::array<std::int64_t, 4> steps{1, width, width * width, width + 1};
  for (std::int32_t axis = 0; axis < shape.faces / 2; ++axis) {
    std::vector<double> signs(shape.moments);
    for (std::int32_t moment = 0; moment < shape.moments; ++moment) {
      signs[moment] = moment / (axis + 1) % 2 == 0 ? 1 : -1;
    }
    map.patterns.push_back(diagonal_pattern(signs));
  }
  for (std::int64_t mesh = 0; mesh < meshes; ++mesh) {
    for (std::int32_t face = 0; face < shape.faces; ++face) {
      const std::int64_t step = steps[face / 2 % steps.size()] % meshes;
      const std::int64_t neighbour = (mesh + (face % 2 == 0 ? step : meshes - step)) % meshes;
      map.transfers.push_back({face / 2, (mesh * shape.faces + face) * shape.moments,
                               (neighbour * shape.faces + (face ^ 1)) * shape.moments});
    }
  }
  return map;
}

Workload ragged_workload() {
  constexpr std::array vectors{1, 1, 2, 3, 5, 8, 17, 40, 130, 500};
  WorkloadBuilder builder{{"ragged"}};
  builder.workload.applications_per_update = applications_per_update;
  for (std::int32_t index = 0; index < 600; ++index) {
    builder.add_matrix(7 + index * 389 % 1494, 7 + index * 811 % 1494);
    builder.add_vectors(index, vectors[index % vectors.size()]);
  }
  return builder.workload;
}

}  // namespace

Workload core_workload(std::string name, const CoreShape& shape) {
  COMETUNE_ASSERT(shape.faces > 0 && shape.faces % 2 == 0 && shape.moments > 0);
  const std::int32_t faces = shape.faces;
  const std::int64_t moments = shape.moments;
  Workload workload{std::move(name)};
  workload.applications_per_update = applications_per_update;
  for (std::size_t block = 0; block < shape.meshes_per_type.size() * faces * faces; ++block) {
    workload.matrices.push_back({shape.moments, shape.moments, moments, workload.matrices_size});
    workload.matrices_size += moments * moments;
  }
  const std::vector<std::int32_t> types = interleaved_types(shape.meshes_per_type);
  for (std::int64_t mesh = 0; mesh < std::ssize(types); ++mesh) {
    for (std::int32_t out = 0; out < faces; ++out) {
      for (std::int32_t in = 0; in < faces; ++in) {
        workload.products.push_back({(types[mesh] * faces + out) * faces + in,
                                     (mesh * faces + in) * moments,
                                     (mesh * faces + out) * moments});
      }
    }
  }
  workload.after = neighbour_map(shape, std::ssize(types));
  workload.x_size = workload.after->input_size;
  workload.y_size = workload.x_size;
  return workload;
}

std::vector<std::string> builtin_workload_names() {
  std::vector<std::string> names;
  for (const Builtin& builtin : builtins()) {
    names.push_back(builtin.name);
  }
  return names;
}

Workload builtin_workload(std::string_view name) {
  const Builtin builtin = find_builtin(name);
  return builtin.shape.faces == 0 ? ragged_workload() : core_workload(builtin.name, builtin.shape);
}

std::string builtin_workload_summary(std::string_view name) {
  return "synthetic, shaped like " + find_builtin(name).likeness;
}

}  // namespace cometune::kernels
