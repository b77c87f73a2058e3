#pragma once

#include <vector>

#include "cometune/solver/comet/response/sampler.hpp"

namespace cometune::response {

/// A mesh's response to plain moments at each node in k, built up from its sources' sums.
class Estimate {
 public:
  Estimate(const model::MeshType& type, const Basis& basis, const TallyLayout& layout,
           std::vector<double> ratios);

  /// Takes one source's sums, laid out as `layout` says.
  void add(const Source& source, const std::vector<double>& sums);

  /// Writes [incoming moment][outgoing moment, then reaction row], averaged over the mesh's
  /// symmetries, which also supply the faces that had no source.
  void write_node(int node, std::vector<double>& response) const;

  /// The length of a column of `write_node`.
  int rows() const { return layout_.source_row(); }

 private:
  /// The columns of one face and group: [node][function][row].
  struct Columns {
    int face = 0;
    int group = 0;
    std::vector<double> values;
  };

  /// What a symmetry does to the rows, and transposed to the columns.
  struct Image {
    Move move;
    kernels::Pattern of_rows;
    kernels::Pattern of_columns;
  };

  void add_images(const Columns& columns, int node, std::vector<double>& response) const;

  Basis basis_;
  TallyLayout layout_;
  std::vector<double> ratios_;
  std::vector<Image> images_;
  std::vector<Columns> columns_;
};

}  // namespace cometune::response
