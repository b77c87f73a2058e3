#pragma once

#include <vector>

#include "cometune/solver/comet/basis/mirror_split.hpp"
#include "cometune/solver/comet/response/sampler.hpp"

namespace cometune::response {

/// A mesh's response at each node in k, built up from its sources' sums. It is averaged over the
/// mesh's symmetries, which also supply the faces that had no source.
class Estimate {
 public:
  Estimate(const model::MeshType& type, const Basis& basis, const TallyLayout& layout,
           std::vector<double> ratios);

  /// Takes one source's sums, laid out as `layout` says.
  void add(const Source& source, const std::vector<double>& sums);

  /// Writes the blocks of the currents.
  void write_currents(int node, const MirrorSplit& split, double* blocks) const;

  /// The same for the reactions.
  void write_reactions(int node, const MirrorSplit& rows, const MirrorSplit& columns,
                       double* blocks) const;

 private:
  /// What one source gave at one node: [function][outgoing moment, then reaction row].
  using Columns = std::vector<double>;

  /// What a symmetry does to the rows. A loop over entries is far faster than one over such short
  /// rows, so each entry's row is listed.
  struct Image : kernels::Pattern {
    explicit Image(kernels::Pattern pattern);
    std::vector<int> row_indices;
  };

  Columns columns_of(int node, const std::vector<double>& sums) const;
  void add_rows(const Image& image, int node, int moment, double scale, int first_row, int rows,
                double* values) const;

  Basis basis_;
  TallyLayout layout_;
  std::vector<double> ratios_;
  std::vector<Image> images_;      ///< those of which the mesh's mirrors make all the others
  std::vector<int> keeping_face_;  ///< by face, how many symmetries leave it in place
  std::vector<std::vector<Columns>> sources_;  ///< by face and group, then node; some are empty
};

}  // namespace cometune::response
