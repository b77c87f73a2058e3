#pragma once

#include <cstdint>

#include "cometune/base/device.hpp"
#include "cometune/base/host_device.hpp"

namespace cometune::bindings {

/// `count` vectors as BLAS gives them: at equal strides from `first`, or by a table of pointers.
template <class Number>
struct SpacedVectors {
  Number* first = nullptr;
  Number* const* table = nullptr;
  std::int64_t stride = 0;
  std::int64_t increment = 1;
  std::int64_t length = 0;
  std::int64_t count = 0;

  COMETUNE_HOST_DEVICE Number* start(std::int64_t vector) const {
    return table != nullptr ? table[vector] : first + vector * stride;
  }

  /// With a negative increment, a vector runs from its last place to its first.
  COMETUNE_HOST_DEVICE Number& entry(std::int64_t index) const {
    const std::int64_t place = index % length;
    return start(index / length)[(increment < 0 ? place + 1 - length : place) * increment];
  }

  bool has_gaps_within() const { return increment != 1 && length > 1; }
  bool is_dense() const {
    return table == nullptr && !has_gaps_within() && (stride == length || count == 1);
  }
};

/// to ← α · from + β · to. A side whose factor is zero is not read.
template <class Number>
struct Addition {
  SpacedVectors<Number> to;
  SpacedVectors<Number> from;
  Number alpha = 1;
  Number beta = 0;

  COMETUNE_HOST_DEVICE std::int64_t size() const { return to.count * to.length; }
  COMETUNE_HOST_DEVICE void operator()(std::int64_t index) const {
    Number& sum = to.entry(index);
    sum = (alpha == 0 ? 0 : alpha * from.entry(index)) + (beta == 0 ? 0 : beta * sum);
  }
};

/// Fills a table with the start of each vector.
template <class Number>
struct Pointing {
  Number** table = nullptr;
  SpacedVectors<Number> vectors;

  COMETUNE_HOST_DEVICE std::int64_t size() const { return vectors.count; }
  COMETUNE_HOST_DEVICE void operator()(std::int64_t index) const {
    table[index] = vectors.start(index);
  }
};

/// Queues step(index) for each index below step.size().
template <class Step>
void run_on_gpu(const Step& step, Stream stream);

}  // namespace cometune::bindings
