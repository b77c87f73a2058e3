#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "cometune/base/device.hpp"
#include "cometune/solver/transport/generation.hpp"

namespace cometune::transport {

/// What one population has counted.
struct EditCounts {
  std::vector<double> collisions;  ///< [material of the core][group], for each history
  /// Both are weighted by the adjoint, and 0 until a block of generations is complete.
  double beta = 0;
  double lifetime = 0;  ///< s
};

/// Counts collisions by material, and the kinetics parameters, over generations of one size.
///
/// The adjoint flux is in proportion to the descendants that a neutron has many generations later
/// (Hurwitz's iterated fission probability). So the mean of a Lineage over all births grows in each
/// generation by β-effective and by the adjoint-weighted lifetime, once its first ancestors lie far
/// enough back. Its noise grows too, so the lineages start afresh in each block of generations, as
/// in Kiedrowski, Brown and Wilson, Nucl. Sci. Eng. 168 (2011).
class EditCounter {
 public:
  static constexpr int block_generations = 12;

  EditCounter(const CoreTables& core, Device& device, int populations);

  /// For the next generation, of `size` histories in each population.
  EditArrays prepare(int size);
  /// Once its births have been picked.
  void count_lineages();

  std::vector<EditCounts> counts() const;

 private:
  struct Growth {
    double delayed = 0;
    double seconds = 0;
  };

  Device& device_;
  int populations_;
  bool follows_lineages_;
  std::int64_t collision_rows_;
  Buffer collisions_;
  double counted_histories_ = 0;

  int size_ = 0;
  int age_ = 0;  ///< generations of this block, with the present one
  int blocks_ = 0;
  Buffer lifetimes_{nullptr, nullptr};
  std::array<Buffer, 2> lineages_{Buffer{nullptr, nullptr}, Buffer{nullptr, nullptr}};
  std::vector<Growth> halfway_;  ///< by population, the mean lineage in the middle of this block
  std::vector<Growth> growth_;   ///< and its rise in the second halves of all blocks
};

}  // namespace cometune::transport
