#pragma once

#include <span>
#include <vector>

#include "cometune/solver/comet/response/tally_layout.hpp"
#include "cometune/solver/comet/response/wide_vectors.hpp"

namespace cometune::response {

/// One thread's sums, in FP64: FP32 sums of 1e8 histories shift k by hundreds of pcm.
///
/// An exit adds the outer product of the functions at the exit and at the entry. Exits wait in a
/// bank for each face, group and term, so that many are added in one pass, as in a GEMM.
class Tally {
 public:
  explicit Tally(const TallyLayout& layout);

  /// The most that one of this layout holds.
  static double bytes(const TallyLayout& layout);

  /// Adds score · entry to a row. `entry` is padded with zeros to the layout's width.
  void add_score(int term, int row, double score, const double* entry);

  /// Adds factor · exit ⊗ entry to the rows of one outgoing face and group, numbered
  /// face · groups + group. Both are padded like `entry` above.
  void add_exit(int term, int face_group, double factor, const double* exit, const double* entry);

  /// Empties the banks, and gives the sums in the order of the layout.
  std::span<double> sums();

 private:
  struct Bank {
    int count = 0;
    AlignedNumbers exits;    ///< [exit][function]
    AlignedNumbers entries;  ///< the same
  };

  void empty_bank(int index);

  TallyLayout layout_;
  int face_groups_ = 0;
  AlignedNumbers sums_;
  std::vector<Bank> banks_;
};

/// How many of `wanted` threads may each have a tally, if `room` bytes are free. They leave half of
/// it for the response, but one thread always runs.
int threads_that_fit(const TallyLayout& layout, int wanted, double room);

}  // namespace cometune::response
