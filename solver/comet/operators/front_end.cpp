#include "cometune/solver/comet/operators/front_end.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "cometune/solver/comet/basis/moved_moments.hpp"
#include "cometune/solver/comet/basis/pattern_algebra.hpp"
#include "cometune/solver/comet/response/reaction_split.hpp"

namespace cometune::comet {
namespace {

using response::Basis;

/// From the core's frame to that of a mesh type turned by `turns`.
kernels::Pattern into_type_frame(const Basis& basis, int turns) {
  return kernels::transposed(response::moved_moments(basis, {{.turns = turns}}));
}

/// Picks a face's outgoing moments, as the incoming moments that they become.
kernels::Pattern through_face(const Basis& basis, int face, const model::Link& link) {
  // A white face returns the cosine law, which is the constant function of heading.
  const std::vector<int> forgotten =
      link.kind == model::Link::Kind::white
          ? basis.functions_from({.space = response::highest_order + 1, .angle = 1})
          : std::vector<int>();
  // A neutron's motion is that of the mesh beyond, which takes this face along.
  const int moved_face = link.motion.face(basis.shape(), face);
  std::vector<response::PatternEntry> entries;
  for (int moment = 0; moment < basis.face_size(); ++moment) {
    const int function = moment % basis.functions();
    const double sign = link.passes() ? response::passing_sign(basis, face, function) : 1;
    if (!std::ranges::binary_search(forgotten, function)) {
      entries.push_back({moment, moved_face * basis.face_size() + moment, sign * link.albedo});
    }
  }
  kernels::Pattern picking =
      response::make_pattern(basis.face_size(), basis.mesh_size(), std::move(entries));
  if (link.motion == model::Motion{}) {
    return picking;
  }
  return response::multiply(picking, response::moved_moments(basis, {link.motion}));
}

/// Builds the maps around the products. Meshes with the same mirrors and turns share patterns.
class MapBuilder {
 public:
  MapBuilder(const Basis& basis, std::int64_t size)
      : before{size, size}, after{size, size}, basis_(basis) {}

  /// Only adds to `before`. Without `mirrors`, the products take plain moments.
  void add_entry(std::int64_t index, const model::Mesh& mesh,
                 std::optional<response::Mirrors> mirrors) {
    const std::int64_t start = index * basis_.mesh_size();
    before.transfers.push_back({frame_for(mirrors, mesh.turns), start, start});
  }

  void add_mesh(std::int64_t index, const model::Mesh& mesh,
                std::optional<response::Mirrors> mirrors) {
    add_entry(index, mesh, mirrors);
    const int frame = before.transfers.back().pattern;
    const std::int64_t start = before.transfers.back().from;
    const model::MeshShape& shape = basis_.shape();
    for (int face = 0; face < shape.faces(); ++face) {
      const model::Link& link = mesh.links[face];
      if (link.kind == model::Link::Kind::vacuum) {
        continue;
      }
      const std::int64_t target_mesh = link.passes() ? link.mesh : index;
      after.transfers.push_back(
          {exit_for(frame, face, link), start,
           target_mesh * basis_.mesh_size() + basis_.index(link.entrance(shape, face), 0, 0)});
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

  int exit_for(int frame, int face, const model::Link& link) {
    const auto [entry, is_new] = exits_.try_emplace(
        {frame, face, link.kind, link.motion.turns, link.motion.mirrored, link.albedo},
        after.patterns.size());
    if (is_new) {
      after.patterns.push_back(response::multiply(through_face(basis_, face, link),
                                                  kernels::transposed(before.patterns[frame])));
    }
    return entry->second;
  }

  const Basis& basis_;
  std::map<std::pair<std::optional<response::Mirrors>, int>, int> frames_;
  std::map<std::tuple<int, int, model::Link::Kind, int, bool, float>, int> exits_;
};

void add_matrix(kernels::Workload& workload, int rows, int columns) {
  workload.matrices.push_back({rows, columns, rows, workload.matrices_size});
  workload.matrices_size += std::int64_t{rows} * columns;
}

/// Adds a mesh type's matrices, and returns the products of a mesh whose vectors start at 0.
std::vector<kernels::Product> add_blocks(kernels::Workload& workload,
                                         const response::MirrorSplit& rows,
                                         const response::MirrorSplit& columns) {
  std::vector<kernels::Product> products;
  std::int64_t from = 0;
  std::int64_t to = 0;
  for (std::size_t block = 0; block < rows.block_sizes.size(); ++block) {
    if (rows.block_sizes[block] > 0 && columns.block_sizes[block] > 0) {
      products.push_back({static_cast<int>(workload.matrices.size()), from, to});
      add_matrix(workload, rows.block_sizes[block], columns.block_sizes[block]);
    }
    from += columns.block_sizes[block];
    to += rows.block_sizes[block];
  }
  return products;
}

void add_products(kernels::Workload& workload, const std::vector<kernels::Product>& of_type,
                  std::int64_t from, std::int64_t to) {
  for (const kernels::Product& product : of_type) {
    workload.products.push_back({product.matrix, from + product.from, to + product.to});
  }
}

/// Adds the pattern unless the map has its equal.
int pattern_number(kernels::SparseMap& map, kernels::Pattern pattern) {
  const auto number = std::ranges::find(map.patterns, pattern) - map.patterns.begin();
  if (number == std::ssize(map.patterns)) {
    map.patterns.push_back(std::move(pattern));
  }
  return static_cast<int>(number);
}

/// How one type's reactions are found.
struct MeshReactions {
  response::Mirrors mirrors;
  std::vector<kernels::Product> products;
  int from_blocks = 0;  ///< the pattern that undoes the split of the rows
};

std::int64_t vector_size(const model::Problem& problem, const Basis& basis) {
  return static_cast<std::int64_t>(problem.meshes.size()) * basis.mesh_size();
}

}  // namespace

kernels::Workload current_workload(const model::Problem& problem, const Basis& basis,
                                   const std::vector<response::Mirrors>& mirrors) {
  const std::int64_t size = vector_size(problem, basis);
  kernels::Workload workload{.name = problem.title, .x_size = size, .y_size = size};

  std::map<response::Mirrors, response::MirrorSplit> splits;
  std::vector<std::vector<kernels::Product>> products;  // by type
  for (const response::Mirrors& planes : mirrors) {
    const response::MirrorSplit& split = splits.try_emplace(planes, basis, planes).first->second;
    products.push_back(add_blocks(workload, split, split));
  }

  MapBuilder maps(basis, size);
  for (std::int64_t index = 0; index < problem.meshes.size(); ++index) {
    const model::Mesh& mesh = problem.meshes[index];
    const std::int64_t start = index * basis.mesh_size();
    maps.add_mesh(index, mesh, mirrors[mesh.type]);
    add_products(workload, products[mesh.type], start, start);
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
  kernels::SparseMap after;
  std::map<response::Mirrors, response::MirrorSplit> splits;
  std::vector<MeshReactions> types;
  for (const model::MeshType& type : problem.types) {
    const response::Mirrors mirrors = response::mirrors_of(type);
    const response::MirrorSplit& columns =
        splits.try_emplace(mirrors, basis, mirrors).first->second;
    const response::MirrorSplit rows = response::split_of_reactions(type);
    types.push_back({mirrors, add_blocks(workload, rows, columns),
                     pattern_number(after, kernels::transposed(rows.to_blocks))});
  }

  MapBuilder maps(basis, size);
  for (std::int64_t index = 0; index < problem.meshes.size(); ++index) {
    const model::Mesh& mesh = problem.meshes[index];
    const MeshReactions& type = types[mesh.type];
    maps.add_entry(index, mesh, type.mirrors);
    add_products(workload, type.products, index * basis.mesh_size(), workload.y_size);
    after.transfers.push_back({type.from_blocks, workload.y_size, workload.y_size});
    workload.y_size += after.patterns[type.from_blocks].rows;
  }
  after.input_size = workload.y_size;
  after.output_size = workload.y_size;
  workload.before = std::move(maps.before);
  workload.after = std::move(after);
  return workload;
}

}  // namespace cometune::comet
