#include "cometune/solver/response/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cometune/solver/response/pattern_algebra.hpp"
#include "cometune/solver/transport/parallel_for.hpp"

namespace cometune::response {
namespace {

/// Extends the matrix that moves the moments to the reaction rows.
kernels::Pattern with_reactions(kernels::Pattern pattern, const TallyLayout& layout,
                                const std::vector<int>& pin_images) {
  const ReactionRows& reactions = layout.reactions;
  std::vector<int> origins(reactions.count());
  for (int row = 0; row < reactions.count(); ++row) {
    if (row < reactions.pin(0)) {
      origins[row] = row;
    } else {
      const int pin = (row - reactions.pin(0)) % reactions.pins;
      origins[row - pin + pin_images[pin]] = row;
    }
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
    images_.push_back({symmetry.move, with_reactions(moved, layout, *symmetry.pin_images),
                       kernels::transposed(moved)});
  }
}

void Estimate::add(const Source& source, const std::vector<double>& sums) {
  const std::int64_t height = rows();
  const int functions = layout_.functions;
  Columns& columns = columns_.emplace_back(Columns{source.face, source.group});
  columns.values.resize(layout_.nodes * functions * height);
  const double* entries = &sums[layout_.offset(0, layout_.source_row())];
  const double histories = entries[0];

  transport::parallel_for(layout_.nodes, [&](int node, int /*thread*/) {
    std::vector<double> factors(layout_.terms());
    for (int term = 0; term < layout_.terms(); ++term) {
      const bool is_generation = term < layout_.nodes;
      factors[term] = is_generation ? std::pow(ratios_[node], term) : term == layout_.nodes + node;
    }
    double* values = &columns.values[node * height * functions];
    for (int row = 0; row < height; ++row) {
      for (int function = 0; function < functions; ++function) {
        double sum = 0;
        for (int term = 0; term < layout_.terms(); ++term) {
          sum += factors[term] * sums[layout_.offset(term, row) + function];
        }
        // The entries' mean of any function but the first is noise, which would create or lose
        // neutrons. Taking away the response to it makes every column conserve them exactly.
        const double spurious = function == 0 ? 0 : values[row] * entries[function];
        values[function * height + row] = (sum - spurious) / histories;
      }
    }
  });
}

void Estimate::write_node(int node, std::vector<double>& response) const {
  const std::int64_t height = rows();
  response.assign(basis_.mesh_size() * height, 0);
  // No symmetry mixes groups, so each thread has columns of its own.
  transport::parallel_for(basis_.groups(), [&](int group, int /*thread*/) {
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
