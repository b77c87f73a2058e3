#include "cometune/solver/comet/response/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cometune/base/threads.hpp"
#include "cometune/solver/comet/basis/pattern_algebra.hpp"

namespace cometune::response {
namespace {

/// Extends the matrix that moves the moments to the reaction rows.
kernels::Pattern with_reactions(kernels::Pattern pattern, const TallyLayout& layout,
                                const MeshSymmetry& symmetry) {
  const ReactionRows& reactions = layout.reactions;
  const int first = reactions.fissions(0);
  const int pins = reactions.slicing.pins;
  const int slices = reactions.slicing.slices;
  std::vector<int> origins(reactions.count());
  std::iota(origins.begin(), origins.begin() + first, 0);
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

Estimate::Estimate(const model::MeshType& type, const Basis& basis, const TallyLayout& layout,
                   std::vector<double> ratios)
    : basis_(basis), layout_(layout), ratios_(std::move(ratios)) {
  for (const MeshSymmetry& symmetry : all_symmetries(type)) {
    const kernels::Pattern moved = moved_moments(basis, symmetry.move);
    images_.push_back(
        {symmetry.move, with_reactions(moved, layout, symmetry), kernels::transposed(moved)});
  }
}

void Estimate::add(const Source& source, const std::vector<double>& sums) {
  const std::int64_t height = rows();
  const int functions = layout_.functions;
  Columns& columns = columns_.emplace_back(Columns{source.face, source.group});
  columns.values.resize(layout_.nodes * functions * height);
  const double* entries = &sums[layout_.offset(0, layout_.source_row())];
  const double histories = entries[0];

  parallel_for(layout_.nodes, [&](int node, int /*thread*/) {
    std::vector<std::pair<int, double>> terms;  // with their factors
    terms.reserve(layout_.nodes + 1);
    for (int generation = 0; generation < layout_.nodes; ++generation) {
      terms.emplace_back(generation, std::pow(ratios_[node], generation));
    }
    if (layout_.terms() > layout_.nodes) {
      terms.emplace_back(layout_.nodes + node, 1);
    }
    double* values = &columns.values[node * height * functions];
    std::vector<double> row_sums(functions);
    for (int row = 0; row < height; ++row) {
      std::ranges::fill(row_sums, 0);
      for (const auto& [term, factor] : terms) {
        const double* scores = &sums[layout_.offset(term, row)];
        for (int function = 0; function < functions; ++function) {
          row_sums[function] += factor * scores[function];
        }
      }
      values[row] = row_sums[0] / histories;
      // The entries' mean of any function but the first is noise, which would create or lose
      // neutrons. Taking away the response to it makes every column conserve them exactly.
      for (int function = 1; function < functions; ++function) {
        const double spurious = values[row] * entries[function];
        values[function * height + row] = (row_sums[function] - spurious) / histories;
      }
    }
  });
}

void Estimate::write_node(int node, std::vector<double>& response) const {
  const std::int64_t height = rows();
  response.assign(basis_.mesh_size() * height, 0);
  // No symmetry mixes groups, so each thread has columns of its own.
  parallel_for(basis_.groups(), [&](int group, int /*thread*/) {
    for (const Columns& columns : columns_) {
      if (columns.group == group) {
        add_images(columns, node, response);
      }
    }
  });

  for (int column = 0; column < basis_.mesh_size(); ++column) {
    double* values = &response[column * height];
    // Births are scored with the parents' generation, and belong to the next.
    values[layout_.reaction_row(ReactionRows::production)] *= ratios_[node];
    for (int face = 0; face < layout_.reactions.faces; ++face) {
      for (int group = 0; group < basis_.groups(); ++group) {
        values[layout_.reaction_row(layout_.reactions.outflow(face))] +=
            values[basis_.index(face, group, 0)];
      }
    }
  }
}

void Estimate::add_images(const Columns& columns, int node, std::vector<double>& response) const {
  const std::int64_t height = rows();
  const auto keeping_face = std::ranges::count_if(images_, [&](const Image& image) {
    return image.move.face(basis_.shape(), columns.face) == columns.face;
  });
  std::vector<double> moved(height);
  for (int function = 0; function < layout_.functions; ++function) {
    const double* original = &columns.values[(node * layout_.functions + function) * height];
    const int column = basis_.index(columns.face, columns.group, function);
    for (const Image& image : images_) {
      multiply(image.of_rows, original, moved.data());
      for_each_in_row(image.of_columns, column, [&](int target, double weight) {
        const double share = weight / static_cast<double>(keeping_face);
        for (int row = 0; row < height; ++row) {
          response[target * height + row] += share * moved[row];
        }
      });
    }
  }
}

}  // namespace cometune::response
