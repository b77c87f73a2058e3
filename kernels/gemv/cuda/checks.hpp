#pragma once

#include <cstddef>
#include <cstdint>

#include "cometune/kernels/family/accuracy.hpp"
#include "cometune/kernels/gemv/random_data.hpp"
#include "cometune/kernels/gemv/tally.hpp"
#include "cometune/kernels/schedule.hpp"

namespace cometune::kernels::checks {

// These are queued on the default stream. All pointers are to the GPU.

/// A few products of one matrix, so that the reference reads it less often.
struct Bundle {
  static constexpr int capacity = 8;
  Matrix matrix;
  bool row_major = false;
  std::int32_t count = 0;
  std::int64_t from[capacity] = {};
  std::int64_t to[capacity] = {};
};

struct PatternView {
  std::int32_t rows;
  const std::int32_t* row_starts;
  const std::int32_t* column_indices;
  const double* weights;
};

void generate(Precision precision, void* buffer, const Patch* patches, std::size_t count,
              Recipe recipe);

/// Pairs each number with its magnitude.
void widen(Precision precision, const void* x, Exact* wide, std::int64_t count);

/// These two add to `output`.
void add_products(Precision precision, const void* matrices, const Bundle* bundles,
                  std::size_t count, const Exact* input, Exact* output);
void add_transfers(const PatternView* patterns, const Transfer* transfers, std::size_t count,
                   const Exact* input, Exact* output);

void compare(Precision precision, const void* y, double factor, const Exact* reference,
             const Range* vectors, std::size_t count, Tally* tallies);

}  // namespace cometune::kernels::checks
