#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cometune/solver/model/problem.hpp"
#include "cometune/solver/transport/core_materials.hpp"
#include "cometune/solver/transport/flight.hpp"

namespace cometune::transport {

/// What lies behind a face of a mesh.
struct Gate {
  model::Link::Kind kind = model::Link::Kind::vacuum;
  int mesh = 0;          ///< that a neutron is in afterwards
  int face = 0;          ///< by which it has entered that mesh, in the core's frame
  model::Motion motion;  ///< from the frame of this mesh's type to that of the next
  float albedo = 1;
};

struct PlacedMesh {
  int type = 0;
  std::int64_t first_row = 0;  ///< of its tallies
};

struct TypeView {
  MeshView mesh;
  const double* chi = nullptr;
  const int* spectra = nullptr;  ///< [material][group of the fission], where in `chi` each starts
  model::Slicing slicing;
  const model::Wall* walls = nullptr;
  int wall_count = 0;
  const int* core_materials = nullptr;  ///< by its materials, their numbers in the whole core
};

/// A core's tallies: first the leakage by group, then these rows for each mesh.
struct MeshRows {
  int groups = 0;
  int faces = 0;

  static constexpr int production = 0;
  static constexpr int absorption = 1;
  /// Track length, in units of `track_unit`.
  COMETUNE_HOST_DEVICE static int flux(int group) { return 2 + group; }
  COMETUNE_HOST_DEVICE int incoming(int face, int group) const {
    return flux(groups) + face * groups + group;
  }
  /// In the order of model::Slicing.
  COMETUNE_HOST_DEVICE int fissions(int index) const { return incoming(faces, 0) + index; }

  /// In cm. It brings track lengths near to the size of the other scores.
  static constexpr double track_unit = 64;
};

/// The tables of a whole core, as host and device read them.
struct CoreView {
  MeshRows rows;
  const TypeView* types = nullptr;
  const PlacedMesh* meshes = nullptr;
  const Gate* gates = nullptr;  ///< [mesh][face in the frame of its type]
  KineticsView kinetics;
};

/// A core arranged for following neutrons from mesh to mesh. `types` must outlive it.
class CoreTables {
 public:
  CoreTables(std::span<const model::MeshType> types, std::span<const model::Mesh> meshes);

  std::span<const model::MeshType> types() const { return types_; }
  std::span<const PlacedMesh> meshes() const { return meshes_; }
  const model::MeshType& type_of(int mesh) const { return types_[meshes_[mesh].type]; }
  const model::Mesh& given_mesh(int mesh) const { return given_meshes_[mesh]; }
  const CoreMaterials& materials() const { return materials_; }
  const MeshRows& rows() const { return rows_; }
  std::int64_t row_count() const { return row_count_; }

  /// `upload(const std::vector<T>&)` returns a `const T*` to a copy.
  template <class Upload>
  CoreView view(Upload&& upload) const {
    const std::vector<std::unique_ptr<Physics>> physics = make_physics();
    std::vector<TypeView> views(types_.size());
    for (std::size_t type = 0; type < types_.size(); ++type) {
      views[type] = {
          {types_[type].shape, types_[type].geometry.view(upload), physics[type]->view(upload)},
          upload(chi_[type]),
          upload(spectra_[type]),
          types_[type].slicing(),
          upload(types_[type].walls),
          static_cast<int>(types_[type].walls.size()),
          upload(materials_.numbers(type))};
    }
    return {rows_, upload(views), upload(meshes_), upload(gates_), materials_.view(upload)};
  }

 private:
  /// By type. It is slow to make, and only a view needs it.
  std::vector<std::unique_ptr<Physics>> make_physics() const;

  std::span<const model::MeshType> types_;
  std::span<const model::Mesh> given_meshes_;
  CoreMaterials materials_{types_};
  MeshRows rows_;
  std::int64_t row_count_;
  std::vector<std::vector<double>> chi_;
  std::vector<std::vector<int>> spectra_;
  std::vector<PlacedMesh> meshes_;
  std::vector<Gate> gates_;
};

}  // namespace cometune::transport
