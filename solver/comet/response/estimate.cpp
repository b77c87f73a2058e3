#include "cometune/solver/comet/response/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cometune/base/threads.hpp"
#include "cometune/solver/comet/basis/pattern_algebra.hpp"

namespace cometune::response {
namespace {

/// The matrix that moves the moments and the reaction rows.
kernels::Pattern image_of(const Basis& basis, const TallyLayout& layout,
                          const MeshSymmetry& symmetry) {
  kernels::Pattern pattern = moved_moments(basis, symmetry.move);
  const ReactionRows& reactions = layout.reactions;
  const int first = reactions.fissions(0);
  const int pins = reactions.slicing.pins;
  const int slices = reactions.slicing.slices;
  std::vector<int> origins(reactions.count());
  std::iota(origins.begin(), origins.begin() + first, 0);
  for (int face = 0; face < reactions.faces; ++face) {
    origins[reactions.outflow(symmetry.move.face(basis.shape(), face))] = reactions.outflow(face);
  }
  // The other rows come in runs of all the pins: first the slices, then the details.
  for (int row = first; row < reactions.count(); ++row) {
    const int run = (row - first) / pins;
    const int image = symmetry.move.upside_down && run < slices ? slices - 1 - run : run;
    origins[first + image * pins + (*symmetry.pin_images)[(row - first) % pins]] = row;
  }
  for (const int origin : origins) {
    pattern.column_indices.push_back(layout.reaction_row(origin));
    pattern.weights.push_back(1);
    pattern.row_starts.push_back(static_cast<std::int32_t>(pattern.weights.size()));
  }
  pattern.rows = layout.source_row();
  pattern.columns = layout.source_row();
  return pattern;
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
  for (const MeshSymmetry& symmetry : all_symmetries(type)) {
    images_.emplace_back(image_of(basis, layout, symmetry));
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
  std::vector<double> means(functions);
  for (int row = 0; row < height; ++row) {
    std::ranges::fill(means, 0);
    for (const auto& [term, factor] : terms) {
      const double* scores = &sums[layout_.offset(term, row)];
      for (int function = 0; function < functions; ++function) {
        means[function] += factor * scores[function];
      }
    }
    columns[row] = means[0];
    // The entries' mean of any function but the first is noise, which would create or lose
    // neutrons. Taking away the response to it makes every column conserve them exactly.
    for (int function = 1; function < functions; ++function) {
      columns[function * height + row] = means[function] - means[0] / histories * entries[function];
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
  const auto write_column = [&](int moment, double* column) {
    std::fill_n(column, layout_.mesh_size, 0);
    add_rows(node, moment, 1, 0, layout_.mesh_size, column);
  };
  extract_blocks(split, write_column, blocks);
}

void Estimate::add_reactions(int node, int moment, double scale, double* reactions) const {
  add_rows(node, moment, scale, layout_.mesh_size, reaction_count(), reactions);
}

/// With S a symmetry and R the sampled columns, the response is the mean of S R Sᵀ.
void Estimate::add_rows(int node, int moment, double scale, int first_row, int rows,
                        double* values) const {
  for (const Image& image : images_) {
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
}

}  // namespace cometune::response
