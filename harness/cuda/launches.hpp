#pragma once

#include <cstddef>
#include <cstdint>

#include "cometune/harness/random_data.hpp"
#include "cometune/harness/tally.hpp"
#include "cometune/kernels/accuracy.hpp"
#include "cometune/kernels/schedule.hpp"

/// The harness' own GPU kernels, queued on the default stream. All pointers are to the GPU.
namespace cometune::harness::cuda {

/// A few products of one matrix, so that the reference reads it less often.
struct Bundle {
  static constexpr int capacity = 8;
  kernels::Matrix matrix;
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

void generate(kernels::Precision precision, void* buffer, const Patch* patches, std::size_t count,
              Recipe recipe);

/// Pairs each number with its magnitude.
void widen(kernels::Precision precision, const void* x, Exact* wide, std::int64_t count);

/// These two add to `output`.
void add_products(kernels::Precision precision, const void* matrices, const Bundle* bundles,
                  std::size_t count, const Exact* input, Exact* output);
void add_transfers(const PatternView* patterns, const kernels::Transfer* transfers,
                   std::size_t count, const Exact* input, Exact* output);

void compare(kernels::Precision precision, const void* y, double factor, const Exact* reference,
             const kernels::Range* vectors, std::size_t count, Tally* tallies);

/// Reads, or copies, a whole number of 16 KiB blocks.
void read_memory(void* buffer, std::size_t bytes);
void copy_memory(void* to, const void* from, std::size_t bytes);

/// Keeps every arithmetic unit busy with multiply-adds, and returns how many flops that is.
double burn_flops(kernels::Precision precision, int multiprocessors, void* scratch);

}  // namespace cometune::harness::cuda
