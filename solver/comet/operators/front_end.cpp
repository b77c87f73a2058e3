#include "cometune/solver/comet/operators/front_end.hpp"

#include <map>
#include <optional>
#include <utility>

#include "cometune/solver/comet/basis/moved_moments.hpp"
#include "cometune/solver/comet/basis/pattern_algebra.hpp"
#include "cometune/solver/comet/response/response.hpp"

namespace cometune::comet {
namespace {

using response::Basis;

/// From the core's frame to that of a mesh type turned by `turns`.
kernels::Pattern into_type_frame(const Basis& basis, int turns) {
  return kernels::transposed(response::moved_moments(basis, {{.turns = turns}}));
}

/// Picks a face's outgoing moments, as the incoming moments that they become.
kernels::Pattern through_face(const Basis& basis, int face, bool passing) {
  std::vector<response::PatternEntry> entries;
  for (int moment = 0; moment < basis.face_size(); ++moment) {
    const int function = moment % basis.functions();
    entries.push_back({moment, face * basis.face_size() + moment,
                       passing ? response::passing_sign(basis, face, function) : 1});
  }
  return response::make_pattern(basis.face_size(), basis.mesh_size(), std::move(entries));
}

/// Builds the maps around the products. Meshes with the same mirrors and turns share patterns.
class MapBuilder {
 public:
  MapBuilder(const Basis& basis, std::int64_t size)
      : before{size, size}, after{size, size}, basis_(basis) {}

  /// Without `mirrors`, the products take plain moments.
  void add_mesh(std::int64_t index, const model::Mesh& mesh,
                std::optional<response::Mirrors> mirrors) {
    const int frame = frame_for(mirrors, mesh.turns);
    const std::int64_t start = index * basis_.mesh_size();
    before.transfers.push_back({frame, start, start});

    const model::MeshShape& shape = basis_.shape();
    for (int face = 0; face < shape.faces(); ++face) {
      const model::Link& link = mesh.links[face];
      if (link.kind == model::Link::Kind::vacuum) {
        continue;
      }
      const bool passing = link.kind == model::Link::Kind::neighbour;
      const std::int64_t target_mesh = passing ? link.mesh : index;
      const int target_face = passing ? shape.opposite(face) : face;
      after.transfers.push_back(
          {exit_for(frame, face, passing), start,
           target_mesh * basis_.mesh_size() + basis_.index(target_face, 0, 0)});
    }
  }

  kernels::SparseMap before;
  kernels::SparseMap after;

 private:
  int frame_for(std::optional<response::Mirrors> mirrors, int turns) {
    const auto [entry, is_new] = frames_.try_emplace({mirrors, turns}, before.patterns.size());
    if (is_new) {
      const kernels::Pattern turning = into_type_frame(basis_, turns);
      before.patterns.push_back(
          mirrors ? response::multiply(response::MirrorSplit(basis_, *mirrors).to_blocks, turning)
                  : turning);
    }
    return entry->second;
  }

  int exit_for(int frame, int face, bool passing) {
    const auto [entry, is_new] = exits_.try_emplace({frame, face, passing}, after.patterns.size());
    if (is_new) {
      after.patterns.push_back(response::multiply(through_face(basis_, face, passing),
                                                  kernels::transposed(before.patterns[frame])));
    }
    return entry->second;
  }

  const Basis& basis_;
  std::map<std::pair<std::optional<response::Mirrors>, int>, int> frames_;
  std::map<std::tuple<int, int, bool>, int> exits_;
};

void add_matrix(kernels::Workload& workload, int rows, int columns) {
  workload.matrices.push_back({rows, columns, rows, workload.matrices_size});
  workload.matrices_size += std::int64_t{rows} * columns;
}

std::int64_t vector_size(const model::Problem& problem, const Basis& basis) {
  return static_cast<std::int64_t>(problem.meshes.size()) * basis.mesh_size();
}

}  // namespace

kernels::Workload current_workload(const model::Problem& problem, const Basis& basis,
                                   const std::vector<response::Mirrors>& mirrors) {
  const std::int64_t size = vector_size(problem, basis);
  kernels::Workload workload{.name = problem.title, .x_size = size, .y_size = size};

  std::map<response::Mirrors, response::MirrorSplit> splits;
  std::vector<int> first_matrices{0};
  for (const response::Mirrors& planes : mirrors) {
    for (const int block : splits.try_emplace(planes, basis, planes).first->second.block_sizes) {
      if (block > 0) {
        add_matrix(workload, block, block);
      }
    }
    first_matrices.push_back(static_cast<int>(workload.matrices.size()));
  }

  MapBuilder maps(basis, size);
  std::int64_t offset = 0;
  for (std::int64_t index = 0; index < problem.meshes.size(); ++index) {
    const model::Mesh& mesh = problem.meshes[index];
    maps.add_mesh(index, mesh, mirrors[mesh.type]);
    for (int matrix = first_matrices[mesh.type]; matrix < first_matrices[mesh.type + 1]; ++matrix) {
      workload.products.push_back({matrix, offset, offset});
      offset += workload.matrices[matrix].rows;
    }
  }
  workload.before = std::move(maps.before);
  workload.after = std::move(maps.after);
  return workload;
}

kernels::Workload unsplit_workload(const model::Problem& problem, const Basis& basis) {
  const std::int64_t size = vector_size(problem, basis);
  kernels::Workload workload{.name = problem.title + " (unsplit)", .x_size = size, .y_size = size};
  const int faces = basis.shape().faces();
  const int pairs = faces * faces;
  for (std::size_t block = 0; block < problem.types.size() * pairs; ++block) {
    add_matrix(workload, basis.face_size(), basis.face_size());
  }

  MapBuilder maps(basis, size);
  for (std::int64_t index = 0; index < problem.meshes.size(); ++index) {
    const model::Mesh& mesh = problem.meshes[index];
    maps.add_mesh(index, mesh, std::nullopt);
    const std::int64_t start = index * basis.mesh_size();
    for (int pair = 0; pair < pairs; ++pair) {
      workload.products.push_back({mesh.type * pairs + pair,
                                   start + basis.index(pair / faces, 0, 0),
                                   start + basis.index(pair % faces, 0, 0)});
    }
  }
  workload.before = std::move(maps.before);
  workload.after = std::move(maps.after);
  return workload;
}

kernels::Workload reaction_workload(const model::Problem& problem, const Basis& basis) {
  const std::int64_t size = vector_size(problem, basis);
  kernels::Workload workload{
      .name = problem.title + " (reactions)", .x_size = size, .applications_per_update = 1};
  for (const model::MeshType& type : problem.types) {
    add_matrix(workload, response::reaction_rows(type).count(), basis.mesh_size());
  }
  kernels::SparseMap turning{size, size};
  for (int turns = 0; turns < basis.shape().sides; ++turns) {
    turning.patterns.push_back(into_type_frame(basis, turns));
  }
  std::int64_t start = 0;
  for (const model::Mesh& mesh : problem.meshes) {
    turning.transfers.push_back({mesh.turns, start, start});
    workload.products.push_back({mesh.type, start, workload.y_size});
    workload.y_size += workload.matrices[mesh.type].rows;
    start += basis.mesh_size();
  }
  workload.before = std::move(turning);
  return workload;
}

}  // namespace cometune::comet
