#include "cometune/solver/comet/response/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "cometune/base/threads.hpp"
#include "cometune/solver/comet/basis/pattern_algebra.hpp"
#include "cometune/solver/comet/response/reaction_split.hpp"

namespace cometune::response {
namespace {

/// The matrix that moves the moments and the reaction rows.
kernels::Pattern image_of(const model::MeshType& type, const Basis& basis,
                          const TallyLayout& layout, const MeshSymmetry& symmetry) {
  kernels::Pattern pattern = moved_moments(basis, symmetry.move);
  for (const int origin : reaction_origins(type, symmetry)) {
    pattern.column_indices.push_back(layout.reaction_row(origin));
    pattern.weights.push_back(1);
    pattern.row_starts.push_back(static_cast<std::int32_t>(pattern.weights.size()));
  }
  pattern.rows = layout.source_row();
  pattern.columns = layout.source_row();
  return pattern;
}

/// One symmetry of each set that the mirrors turn into each other.
std::vector<MeshSymmetry> unmirrored_symmetries(const model::MeshType& type) {
  // Where a symmetry takes the faces tells it from all others.
  using Faces = std::vector<int>;
  const auto moved = [&](Faces faces, Move move) {
    for (int& face : faces) {
      face = move.face(type.shape, face);
    }
    return faces;
  };
  Faces unmoved(type.shape.faces());
  std::iota(unmoved.begin(), unmoved.end(), 0);

  std::vector<MeshSymmetry> chosen;
  std::set<Faces> reached;
  for (const MeshSymmetry& symmetry : all_symmetries(type)) {
    if (reached.insert(moved(unmoved, symmetry.move)).second) {
      chosen.push_back(symmetry);
    }
    for (const Move mirror : moves_of(mirrors_of(type), type.shape)) {
      for (const Faces& faces : std::set(reached)) {
        reached.insert(moved(faces, mirror));
      }
    }
  }
  return chosen;
}

}  // namespace

Estimate::Image::Image(kernels::Pattern pattern) : kernels::Pattern(std::move(pattern)) {
  for (int row = 0; row < rows; ++row) {
    row_indices.resize(row_starts[row + 1], row);
  }
}

Estimate::Estimate(const model::MeshType& type, const Basis& basis, const TallyLayout& layout,
                   std::vector<double> ratios)
    : basis_(basis),
      layout_(layout),
      ratios_(std::move(ratios)),
      keeping_face_(type.shape.faces()),
      sources_(layout.mesh_size / layout.functions) {
  for (const MeshSymmetry& symmetry : unmirrored_symmetries(type)) {
    images_.emplace_back(image_of(type, basis, layout, symmetry));
  }
  for (const MeshSymmetry& symmetry : all_symmetries(type)) {
    for (int face = 0; face < keeping_face_.size(); ++face) {
      keeping_face_[face] += int{symmetry.move.face(type.shape, face) == face};
    }
  }
}

void Estimate::add(const Source& source, const std::vector<double>& sums) {
  std::vector<Columns>& nodes = sources_[source.face * basis_.groups() + source.group];
  nodes.resize(layout_.nodes);
  parallel_for(layout_.nodes,
               [&](int node, int /*thread*/) { nodes[node] = columns_of(node, sums); });
}

Estimate::Columns Estimate::columns_of(int node, const std::vector<double>& sums) const {
  const std::int64_t height = layout_.source_row();
  const int functions = layout_.functions;
  const double* entries = &sums[layout_.offset(0, layout_.source_row())];
  const double histories = entries[0];

  std::vector<std::pair<int, double>> terms;  // with their factors
  terms.reserve(layout_.nodes + 1);
  for (int generation = 0; generation < layout_.nodes; ++generation) {
    terms.emplace_back(generation, std::pow(ratios_[node], generation) / histories);
  }
  if (layout_.terms() > layout_.nodes) {
    terms.emplace_back(layout_.nodes + node, 1 / histories);
  }
  Columns columns(functions * height);
  // A few rows at a time, so that whole cache lines of the columns are written at once.
  constexpr std::int64_t block = 16;
  const int width = layout_.width();
  std::vector<double> means(block * width);
  for (int first = 0; first < height; first += block) {
    const std::int64_t rows = std::min(block, height - first);
    std::ranges::fill(means, 0);
    for (const auto& [term, factor] : terms) {
      const double* scores = &sums[layout_.offset(term, first)];
      for (int index = 0; index < rows * width; ++index) {
        means[index] += factor * scores[index];
      }
    }
    for (int function = 0; function < functions; ++function) {
      // The entries' mean of any function but the first is noise, which would create or lose
      // neutrons. Taking away the response to it makes every column conserve them exactly.
      const double spurious = function == 0 ? 0 : entries[function] / histories;
      for (int row = 0; row < rows; ++row) {
        columns[function * height + first + row] =
            means[row * width + function] - spurious * means[row * width];
      }
    }
  }

  for (int function = 0; function < functions; ++function) {
    double* column = &columns[function * height];
    double* reactions = column + layout_.mesh_size;
    // Births are scored with the parents' generation, and belong to the next.
    reactions[ReactionRows::production] *= ratios_[node];
    for (int moment = 0; moment < layout_.mesh_size; moment += functions) {
      reactions[layout_.reactions.outflow(moment / basis_.face_size())] += column[moment];
    }
  }
  return columns;
}

void Estimate::write_currents(int node, const MirrorSplit& split, double* blocks) const {
  // The split itself takes the mean over the mirrors.
  const auto mirrored = static_cast<double>(split.block_sizes.size());
  const auto add_column = [&](int moment, double weight, double* outgoing) {
    for (const Image& image : images_) {
      add_rows(image, node, moment, mirrored * weight, 0, layout_.mesh_size, outgoing);
    }
  };
  extract_blocks(split, split, add_column, blocks);
}

void Estimate::write_reactions(int node, const MirrorSplit& rows, const MirrorSplit& columns,
                               double* blocks) const {
  const auto mirrored = static_cast<double>(columns.block_sizes.size());
  const auto add_column = [&](int moment, double weight, double* reactions) {
    for (const Image& image : images_) {
      add_rows(image, node, moment, mirrored * weight, layout_.mesh_size, rows.to_blocks.rows,
               reactions);
    }
  };
  extract_blocks(rows, columns, add_column, blocks);
}

/// With S a symmetry and R the sampled columns, the response is the mean of S R Sᵀ. This adds one
/// symmetry's part of one column.
void Estimate::add_rows(const Image& image, int node, int moment, double scale, int first_row,
                        int rows, double* values) const {
  for_each_in_row(image, moment, [&](int origin, double weight) {
    const std::vector<Columns>& source = sources_[origin / layout_.functions];
    if (source.empty()) {
      return;
    }
    const double* column = &source[node][origin % layout_.functions * std::int64_t{image.rows}];
    const double share = scale * weight / keeping_face_[origin / basis_.face_size()];
    const int end = image.row_starts[first_row + rows];
    for (int entry = image.row_starts[first_row]; entry < end; ++entry) {
      values[image.row_indices[entry] - first_row] +=
          share * image.weights[entry] * column[image.column_indices[entry]];
    }
  });
}

}  // namespace cometune::response
