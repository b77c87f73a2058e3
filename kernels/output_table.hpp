#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cometune/kernels/variant.hpp"

namespace cometune::kernels {

/// A workload's products in one direction, sorted by output as the rows of a sparse matrix are. The
/// output is cut wherever a product's begins or ends, so outputs may overlap in any way.
///
///   output[stretch] = Σ over the stretch's pieces of  block(piece) · input[piece.from ...]
struct OutputTable {
  /// The most terms of a piece, and the most outputs of a stretch.
  static constexpr std::int32_t longest = 256;

  /// It ends where the next begins. The last one only marks the end.
  struct alignas(8) Stretch {
    std::int32_t first_output = 0;
    std::int32_t first_piece = 0;
  };

  /// The part of a product that adds to one stretch.
  struct alignas(16) Piece {
    std::int32_t corner = 0;  ///< its first entry in the buffer of matrices
    std::int32_t leading_dimension = 0;
    std::int32_t from = 0;
    std::int32_t terms = 0;
  };

  std::vector<Stretch> stretches;
  std::vector<Piece> pieces;
  std::vector<std::int32_t> owners;  ///< each output's stretch
};

/// Why the request can have no such table; empty if it can.
std::string output_table_objection(const Request& request);

/// Why one is not worth considering; empty if it is.
std::string why_no_output_table(const Request& request);

/// Takes time in proportion to the pieces and the outputs.
OutputTable make_output_table(const Request& request, Direction direction);

}  // namespace cometune::kernels
