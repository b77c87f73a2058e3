#pragma once

#include <cstdint>
#include <random>
#include <string>

#include "cometune/kernels/workload_builder.hpp"

namespace cometune::testing {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// Both ends included.
  int between(int least, int most) {
    return least + static_cast<int>(engine_() % (most - least + 1));
  }
  bool one_in(int count) { return engine_() % count == 0; }
  double fraction() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

 private:
  std::mt19937_64 engine_;
};

/// Unequal matrices with their own vectors; odd offsets, padding and gaps.
kernels::Workload ragged_batch(Random& random);

/// Grids of unequal blocks whose segments are scattered, with maps that can be fused.
kernels::Workload block_grids(Random& random);

/// Products and transfers thrown anywhere, so that everything overlaps.
kernels::Workload tangle(Random& random);

/// A symmetry transform for each mesh, independent square blocks, and a transform for each face.
kernels::Workload symmetric_core(Random& random);

/// A few mesh types with many meshes, and sizes that are often multiples of 4.
kernels::Workload small_core(Random& random);

/// Square blocks of one size, stored in the order of their outputs.
kernels::Workload block_sparse(Random& random);

/// Products that share matrices and inputs, each with an output of its own, as experts' do.
kernels::Workload routed_vectors(Random& random);

/// One of the above, in turn as `index` rises.
kernels::Workload random_workload(int index, Random& random);

/// A few batches of up to about `numbers` multiplications each, in either layout. Half have sizes
/// that are multiples of 8, and a quarter have gaps.
kernels::Workload random_batches(Random& random, double numbers);

std::string summary_of(const kernels::Workload& workload);

}  // namespace cometune::testing
