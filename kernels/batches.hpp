#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "cometune/base/host_device.hpp"
#include "cometune/kernels/schedule.hpp"

namespace cometune::kernels {

/// The batches of a valid, column-major workload: its own, or those that its lists spell out. A
/// workload that has any is *regular*.
std::vector<Batch> find_batches(const Workload& workload);

/// A batch of column-major matrices as one direction sees it. Each product has `outputs` sums of
/// `terms` terms. A *line* is a stored column: going forward it has a term of each sum, and
/// transposed it has all terms of one.
struct DirectedBatch {
  std::int32_t outputs = 0;
  std::int32_t terms = 0;
  bool sums_along_lines = false;
  std::int64_t count = 0;
  std::int64_t vectors = 0;
  std::int64_t leading_dimension = 0;
  std::int64_t step = 0;
  std::int64_t offset = 0;
  std::int64_t from = 0;  ///< where its first input starts
  std::int64_t to = 0;
  std::int64_t matrices_before = 0;  ///< in the earlier batches
  std::int64_t products_before = 0;

  COMETUNE_HOST_DEVICE std::int64_t products() const { return count * vectors; }
  COMETUNE_HOST_DEVICE std::int32_t line_length() const {
    return sums_along_lines ? terms : outputs;
  }
  COMETUNE_HOST_DEVICE std::int32_t lines() const { return sums_along_lines ? outputs : terms; }
  COMETUNE_HOST_DEVICE std::int64_t entries() const { return std::int64_t{outputs} * terms; }

  /// In a matrix, from the entry of one output or term to that of the next.
  COMETUNE_HOST_DEVICE std::int64_t output_stride() const {
    return sums_along_lines ? leading_dimension : 1;
  }
  COMETUNE_HOST_DEVICE std::int64_t term_stride() const {
    return sums_along_lines ? 1 : leading_dimension;
  }

  /// No gap lies between its lines or its matrices.
  bool is_dense() const {
    return (lines() == 1 || leading_dimension == line_length()) &&
           (count == 1 || step == entries());
  }
};

std::vector<DirectedBatch> directed(std::span<const Batch> batches, Direction direction);

/// By its matrices or, if it has only one, by its vectors. It needs two products.
std::array<DirectedBatch, 2> halves_of(const DirectedBatch& batch);

/// Whether a vendor's FP32 sums meet the fp32 class in both directions, in whatever order it adds.
/// The rounding errors of n terms are at most about 2e-8 √n of their sum, and only in a vector of a
/// few outputs do the others not average the worst away.
bool has_short_sums(std::span<const Batch> batches, Numbers numbers);

/// What `make_schedule` would find in the listed batches, without the search.
Schedule schedule_of(std::span<const Batch> batches, Direction direction);

}  // namespace cometune::kernels
