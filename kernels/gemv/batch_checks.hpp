#pragma once

#include <cmath>
#include <variant>

#include "cometune/kernels/batches.hpp"
#include "cometune/kernels/family/accuracy.hpp"
#include "cometune/kernels/gemv/random_data.hpp"
#include "cometune/kernels/gemv/tally.hpp"
#include "cometune/kernels/short_numbers.hpp"

// The steps that make a batch's data and judge its results, written once for all devices. They are
// plain on purpose. Each has some `items()`, which any threads may run in any order.

namespace cometune::kernels::batch_checks {

/// A buffer of any numbers, as its real parts: a complex number has two.
struct Parts {
  void* data = nullptr;
  Numbers numbers = Numbers::real;
  Precision precision = Precision::float32;

  COMETUNE_HOST_DEVICE int width() const { return numbers == Numbers::complex ? 2 : 1; }

  COMETUNE_HOST_DEVICE double operator[](std::int64_t index) const {
    if (numbers == Numbers::fp16) {
      return static_cast<float>(static_cast<Fp16*>(data)[index]);
    }
    if (numbers == Numbers::bf16) {
      return static_cast<float>(static_cast<Bf16*>(data)[index]);
    }
    return precision == Precision::float64 ? static_cast<double*>(data)[index]
                                           : static_cast<float*>(data)[index];
  }

  COMETUNE_HOST_DEVICE void set(std::int64_t index, double value) const {
    if (numbers == Numbers::fp16) {
      static_cast<Fp16*>(data)[index] = Fp16::truncating(static_cast<float>(value));
    } else if (numbers == Numbers::bf16) {
      static_cast<Bf16*>(data)[index] = Bf16::truncating(static_cast<float>(value));
    } else if (precision == Precision::float64) {
      static_cast<double*>(data)[index] = value;
    } else {
      static_cast<float*>(data)[index] = static_cast<float>(value);
    }
  }
};

/// Draws `count` column-major blocks, which are matrices or vectors. Sizes count parts.
struct Fill {
  Parts buffer;
  std::int64_t offset = 0;
  std::int64_t length = 0;  ///< of a line
  std::int64_t lines = 1;
  std::int64_t leading_dimension = 0;
  std::int64_t step = 0;
  std::int64_t count = 0;
  Recipe recipe;
  int octaves = 0;       ///< each block's scale is up to this many doublings from 1
  std::int64_t run = 1;  ///< parts in an item

  COMETUNE_HOST_DEVICE std::int64_t size() const { return length * lines * count; }
  COMETUNE_HOST_DEVICE std::int64_t items() const { return (size() + run - 1) / run; }

  COMETUNE_HOST_DEVICE void operator()(std::int64_t item, int /*slot*/) const {
    std::int64_t along = item * run % length;
    std::int64_t line = item * run / length % lines;
    std::int64_t block = item * run / length / lines;
    for (std::int64_t done = 0; done < run && block < count; ++done) {
      const std::uint32_t bits = scramble(recipe.key + static_cast<std::uint32_t>(block));
      const auto exponent = static_cast<int>(((bits >> 16) * (2 * octaves + 1)) >> 16) - octaves;
      const std::int64_t position = offset + block * step + line * leading_dimension + along;
      buffer.set(position,
                 float_with_bits((127 + exponent) << 23) * draw<double>(recipe, position));
      if (++along == length) {
        along = 0;
        line = line + 1 == lines ? 0 : line + 1;
        block += line == 0 ? 1 : 0;
      }
    }
  }
};

/// Some of a batch's products, evenly spread from its first to its last.
struct Sample {
  DirectedBatch batch;
  std::int64_t size = 0;
  Exact* exact = nullptr;  ///< [product of the sample][output][part]

  COMETUNE_HOST_DEVICE std::int64_t product(std::int64_t index) const {
    const double place = size == 1 ? 0 : 1.0 * index * (batch.products() - 1) / (size - 1);
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): a place is never negative.
    return size == batch.products() ? index : static_cast<std::int64_t>(place + 0.5);
  }
};

/// Works out the sample's outputs in FP64.
struct Multiply {
  Sample sample;
  Parts matrices;
  Parts x;

  COMETUNE_HOST_DEVICE std::int64_t items() const { return sample.size * sample.batch.outputs; }

  COMETUNE_HOST_DEVICE void operator()(std::int64_t item, int /*slot*/) const {
    const DirectedBatch& batch = sample.batch;
    const std::int64_t product = sample.product(item / batch.outputs);
    const int width = x.width();
    std::int64_t entry = width * (batch.offset + product / batch.vectors * batch.step +
                                  item % batch.outputs * batch.output_stride());
    std::int64_t input = width * (batch.from + product * batch.terms);
    Exact real{};
    Exact imaginary{};
    for (int term = 0; term < batch.terms; ++term) {
      add(real, matrices[entry] * x[input]);
      if (width == 2) {
        add(real, -matrices[entry + 1] * x[input + 1]);
        add(imaginary, matrices[entry] * x[input + 1]);
        add(imaginary, matrices[entry + 1] * x[input]);
      }
      entry += width * batch.term_stride();
      input += width;
    }
    sample.exact[width * item] = real;
    if (width == 2) {
      sample.exact[width * item + 1] = imaginary;
    }
  }

  COMETUNE_HOST_DEVICE static void add(Exact& sum, double term) {
    sum.value += term;
    sum.magnitude += std::fabs(term);
  }
};

/// What the items of one slot have found.
struct Finding {
  double squared_error = 0;  ///< the worst; infinite if a number is not finite
  double bias = 0;           ///< the sum over the vectors
  double vectors = 0;
};

/// Compares `factor` · y with the sample. A long output vector counts as several.
struct Compare {
  static constexpr std::int64_t longest = 8192;

  Sample sample;
  Parts y;
  double factor = 1;
  Finding* findings = nullptr;

  COMETUNE_HOST_DEVICE std::int64_t length() const {
    return std::int64_t{y.width()} * sample.batch.outputs;
  }
  COMETUNE_HOST_DEVICE std::int64_t pieces() const { return (length() + longest - 1) / longest; }
  COMETUNE_HOST_DEVICE std::int64_t items() const { return sample.size * pieces(); }

  COMETUNE_HOST_DEVICE void operator()(std::int64_t item, int slot) const {
    const std::int64_t index = item / pieces();
    const std::int64_t piece = item % pieces();
    const std::int64_t first = y.width() * sample.batch.to + sample.product(index) * length();
    const std::int64_t end = length() * (piece + 1) / pieces();
    Tally tally;
    for (std::int64_t part = length() * piece / pieces(); part < end; ++part) {
      tally.add(factor * y[first + part], sample.exact[index * length() + part]);
    }
    if (tally.magnitude > 0) {
      Finding& finding = findings[slot];
      finding.squared_error =
          std::fmax(finding.squared_error, tally.squared_error / tally.squared_magnitude);
      finding.bias += tally.error / tally.magnitude;
      ++finding.vectors;
    }
  }
};

/// An output that is not in the sample must still have been written.
struct RequireFinite {
  Parts y;
  std::int64_t parts = 0;
  Finding* findings = nullptr;

  COMETUNE_HOST_DEVICE std::int64_t items() const { return parts; }

  COMETUNE_HOST_DEVICE void operator()(std::int64_t item, int slot) const {
    if (!(std::fabs(y[item]) < HUGE_VAL)) {
      findings[slot].squared_error = HUGE_VAL;
    }
  }
};

using Step = std::variant<Fill, Multiply, Compare, RequireFinite>;

/// Items with the same slot never run at once.
inline constexpr int gpu_slots = 1 << 16;
inline constexpr int cpu_slots = 256;

/// Queued on the default stream.
void run_on_gpu(const Step& step);

}  // namespace cometune::kernels::batch_checks
