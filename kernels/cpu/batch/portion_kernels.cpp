// Brings every portion to the small kernels, which take real numbers and short sums.
#include "cometune/kernels/cpu/batch/portion_kernels.hpp"

#include <algorithm>
#include <array>
#include <type_traits>

#include "cometune/base/instruction_sets.hpp"
#include "cometune/kernels/cpu/batch/small_products.hpp"
#include "cometune/kernels/short_numbers.hpp"

namespace cometune::kernels::cpu {
namespace {

/// A matrix is taken in blocks of at most this many outputs and terms, counted in real parts.
constexpr int block_outputs = 64;
constexpr int block_terms = 128;

/// From this many vectors on, a transposed copy of a block pays for itself.
constexpr int vectors_worth_a_copy = 8;

/// Products that take turns with one block, so that their sums stay in the cache.
constexpr int products_per_turn = 64;

COMETUNE_FOR_EACH_INSTRUCTION_SET void widen_line(const Fp16* from, int count, float* to) {
  for (int index = 0; index < count; ++index) {
    to[index] = static_cast<float>(from[index]);
  }
}

COMETUNE_FOR_EACH_INSTRUCTION_SET void widen_line(const Bf16* from, int count, float* to) {
  for (int index = 0; index < count; ++index) {
    to[index] = static_cast<float>(from[index]);
  }
}

/// `Entry` is `Real`, its `std::complex`, or a short number.
template <typename Entry, typename Real>
class BlockedPortion {
 public:
  BlockedPortion(const SmallKernels<Real>& kernels, const Portion& portion)
      : kernels_(kernels), portion_(portion), batch_(portion.batch) {}

  void multiply() {
    const bool is_shared = portion_.matrix_step == 0;
    const bool wants_copy =
        batch_.sums_along_lines && is_shared && portion_.products >= vectors_worth_a_copy;
    if constexpr (std::is_same_v<Entry, Real>) {
      if (multiply_if_thin()) {
        return;
      }
      const bool is_one_tile = batch_.sums_along_lines || batch_.outputs <= block_outputs;
      if (is_one_tile && batch_.terms <= longest_small_sum && !wants_copy) {
        (batch_.sums_along_lines ? kernels_.along_lines : kernels_.across_lines)(whole());
        return;
      }
      if (!is_shared && batch_.terms <= block_terms) {
        for (std::int64_t product = 0; product < portion_.products; ++product) {
          kernels_.across_lines(only(product));
        }
        return;
      }
    }
    copies_across_ = (is_complex && is_shared) || wants_copy;
    if (is_shared && width * batch_.outputs <= block_outputs &&
        width * batch_.terms <= block_terms) {
      multiply_block(whole(), 0, 0, 0);
      return;
    }
    const std::int64_t turn = is_shared ? products_per_turn : 1;
    for (std::int64_t first = 0; first < portion_.products; first += turn) {
      for (std::int64_t output = 0; output < batch_.outputs; output += block_outputs / width) {
        sum_blocks(first, std::min(turn, portion_.products - first), output);
      }
    }
  }

 private:
  static constexpr bool is_complex = sizeof(Entry) == 2 * sizeof(Real);
  static constexpr int width = is_complex ? 2 : 1;

  /// Complex vectors count as real ones of twice the length.
  SmallProducts<Real> whole() const {
    return {.matrix = static_cast<const Real*>(portion_.matrix),
            .input = static_cast<const Real*>(portion_.input),
            .output = static_cast<Real*>(portion_.output),
            .matrix_step = portion_.matrix_step,
            .input_step = std::int64_t{width} * batch_.terms,
            .output_step = width * portion_.output_step,
            .count = portion_.products,
            .leading_dimension = batch_.leading_dimension,
            .outputs = static_cast<int>(
                std::min<std::int64_t>(std::int64_t{width} * batch_.outputs, INT32_MAX)),
            .terms = static_cast<int>(
                std::min<std::int64_t>(std::int64_t{width} * batch_.terms, INT32_MAX)),
            .alpha = static_cast<Real>(portion_.scalars.alpha),
            .beta = static_cast<Real>(portion_.scalars.beta)};
  }

  SmallProducts<Real> only(std::int64_t product) const {
    SmallProducts<Real> one = whole();
    one.matrix += product * one.matrix_step;
    one.input += product * one.input_step;
    one.output += product * one.output_step;
    one.count = 1;
    return one;
  }

  /// A single line counts as many lines of one number. Shared matrices are better taken as GEMMs.
  bool multiply_if_thin() {
    constexpr int least_lines = 64;
    constexpr int terms_per_sum = 4 * longest_small_sum;
    const bool is_one_sum = batch_.sums_along_lines && batch_.outputs == 1;
    const int length = is_one_sum ? 1 : batch_.line_length();
    const int lines = is_one_sum ? batch_.terms : batch_.lines();
    if (length > longest_thin_line || lines < least_lines ||
        (portion_.matrix_step == 0 && length > 1) ||
        (!is_one_sum && batch_.leading_dimension != length)) {
      return false;
    }
    const auto& thin = kernels_.thin[length - 1];
    if (batch_.sums_along_lines && !is_one_sum) {
      thin.along_lines(whole());
      return true;
    }
    if (batch_.terms <= terms_per_sum) {
      thin.across_lines(whole());
      return true;
    }
    for (std::int64_t product = 0; product < portion_.products; ++product) {
      const SmallProducts<Real> one = only(product);
      SmallProducts<Real> part = one;
      part.output = sums_.data();
      part.alpha = 1;
      part.beta = 0;
      std::fill_n(totals_.begin(), length, 0.0);
      for (std::int64_t term = 0; term < batch_.terms; term += terms_per_sum) {
        part.matrix = one.matrix + term * length;
        part.input = one.input + term;
        part.terms = static_cast<int>(std::min<std::int64_t>(terms_per_sum, batch_.terms - term));
        thin.across_lines(part);
        std::transform(sums_.begin(), sums_.begin() + length, totals_.begin(), totals_.begin(),
                       std::plus<double>());
      }
      write_totals(totals_.data(), length, one.output);
    }
    return true;
  }

  void write_totals(const double* totals, int count, Real* results) const {
    const auto alpha = static_cast<Real>(portion_.scalars.alpha);
    const auto beta = static_cast<Real>(portion_.scalars.beta);
    for (int index = 0; index < count; ++index) {
      const auto sum = static_cast<Real>(alpha * totals[index]);
      results[index] = beta == 0 ? sum : sum + beta * results[index];
    }
  }

  /// One row of blocks for some products. The blocks' sums are added in FP64, as there may be many.
  void sum_blocks(std::int64_t first, std::int64_t count, std::int64_t output) {
    const SmallProducts<Real> all = whole();
    SmallProducts<Real> block = all;
    block.count = count;
    block.outputs =
        static_cast<int>(std::min<std::int64_t>(block_outputs, width * (batch_.outputs - output)));
    block.output = sums_.data();
    block.output_step = block.outputs;
    block.alpha = 1;
    block.beta = 0;
    std::fill_n(totals_.begin(), count * block.outputs, 0.0);
    for (std::int64_t term = 0; term < batch_.terms; term += block_terms / width) {
      block.input = all.input + first * all.input_step + width * term;
      block.terms =
          static_cast<int>(std::min<std::int64_t>(block_terms, all.input_step - width * term));
      multiply_block(block, first, output, term);
      for (std::int64_t index = 0; index < count * block.outputs; ++index) {
        totals_[index] += sums_[index];
      }
    }
    for (std::int64_t product = 0; product < count; ++product) {
      write_totals(&totals_[product * block.outputs], block.outputs,
                   all.output + (first + product) * all.output_step + width * output);
    }
  }

  /// With the block of that product's matrix which starts at that output and term.
  void multiply_block(SmallProducts<Real> block, std::int64_t product, std::int64_t output,
                      std::int64_t term) {
    const Entry* corner = static_cast<const Entry*>(portion_.matrix) +
                          product * portion_.matrix_step + output * batch_.output_stride() +
                          term * batch_.term_stride();
    if (is_complex && !copies_across_) {
      multiply_complex(block, reinterpret_cast<const Real*>(corner));
      return;
    }
    const bool along = batch_.sums_along_lines && !copies_across_;
    block.matrix_step = 0;
    block.matrix = copy_.data();
    block.leading_dimension = along ? block.terms : block.outputs;
    if (copies_across_) {
      copy_across(corner, block.outputs / width, block.terms / width);
    } else if constexpr (sizeof(Entry) == 2) {
      for (int line = 0; line < (along ? block.outputs : block.terms); ++line) {
        widen_line(corner + line * batch_.leading_dimension, block.leading_dimension,
                   &copy_[line * block.leading_dimension]);
      }
    } else {
      block.matrix = reinterpret_cast<const Real*>(corner);
      block.leading_dimension = batch_.leading_dimension;
    }
    (along ? kernels_.along_lines : kernels_.across_lines)(block);
  }

  /// One product, with the matrix in place as a real one that takes two vectors. Across the lines
  /// those are Re x and Im x, and A x = A Re x + i A Im x. Along them they are the conjugate of x
  /// and i times that, which give Re A x and Im A x.
  void multiply_complex(const SmallProducts<Real>& block, const Real* corner) {
    const bool along = batch_.sums_along_lines;
    const int terms = along ? block.terms : block.terms / 2;
    const int outputs = along ? block.outputs / 2 : block.outputs;
    Real* inputs = copy_.data();
    Real* sums = inputs + 2 * block_terms;
    for (int term = 0; term < block.terms / 2; ++term) {
      const Real real = block.input[2 * term];
      const Real imaginary = block.input[2 * term + 1];
      if (along) {
        inputs[2 * term] = inputs[terms + 2 * term + 1] = real;
        inputs[2 * term + 1] = -imaginary;
        inputs[terms + 2 * term] = imaginary;
      } else {
        inputs[term] = real;
        inputs[terms + term] = imaginary;
      }
    }
    (along ? kernels_.along_lines
           : kernels_.across_lines)({.matrix = corner,
                                     .input = inputs,
                                     .output = sums,
                                     .matrix_step = 0,
                                     .input_step = terms,
                                     .output_step = outputs,
                                     .count = 2,
                                     .leading_dimension = 2 * batch_.leading_dimension,
                                     .outputs = outputs,
                                     .terms = terms,
                                     .alpha = 1,
                                     .beta = 0});
    const Real* second = sums + outputs;
    for (int output = 0; output < block.outputs / 2; ++output) {
      block.output[2 * output] = along ? sums[output] : sums[2 * output] - second[2 * output + 1];
      block.output[2 * output + 1] =
          along ? second[output] : sums[2 * output + 1] + second[2 * output];
    }
  }

  /// Gives each term a line. A complex entry a + ib becomes the real block (a −b; b a).
  void copy_across(const Entry* corner, int outputs, int terms) {
    const std::int64_t output_stride = batch_.output_stride();
    for (int term = 0; term < terms; ++term, corner += batch_.term_stride()) {
      Real* line = &copy_[width * width * outputs * term];
      for (int output = 0; output < outputs; ++output) {
        const Entry entry = corner[output * output_stride];
        if constexpr (is_complex) {
          line[2 * output] = entry.real();
          line[2 * output + 1] = entry.imag();
          line[2 * (outputs + output)] = -entry.imag();
          line[2 * (outputs + output) + 1] = entry.real();
        } else {
          line[output] = static_cast<Real>(entry);
        }
      }
    }
  }

  const SmallKernels<Real>& kernels_;
  const Portion& portion_;
  const DirectedBatch& batch_;
  bool copies_across_ = false;
  alignas(64) std::array<Real, block_outputs * block_terms> copy_;
  alignas(64) std::array<Real, block_outputs * products_per_turn> sums_;
  alignas(64) std::array<double, block_outputs * products_per_turn> totals_;
};

template <typename Entry, typename Real>
PortionKernel blocked_kernel(InstructionSet instructions) {
  return [&kernels = small_kernels(instructions).for_type(Real{})](const Portion& portion) {
    BlockedPortion<Entry, Real>(kernels, portion).multiply();
  };
}

}  // namespace

PortionKernel own_portion_kernel(const Request& request, InstructionSet instructions) {
  const Numbers numbers = request.workload().numbers;
  if (has_short_matrices(numbers)) {
    return (numbers == Numbers::fp16 ? blocked_kernel<Fp16, float>
                                     : blocked_kernel<Bf16, float>)(instructions);
  }
  return with_number_type(request, [&]<typename Number>(Number number) {
    return blocked_kernel<Number, decltype(std::real(number))>(instructions);
  });
}

}  // namespace cometune::kernels::cpu
