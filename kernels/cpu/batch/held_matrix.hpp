#pragma once

// With AVX-512, a shared matrix of up to 16 lines stays in registers, one line in each. A product
// is then one instruction for each term, and a store.

#include "cometune/kernels/cpu/batch/small_products.hpp"

#define COMETUNE_UNROLL_ALL _Pragma("GCC unroll 32")

#ifdef __AVX512F__
#include <immintrin.h>

namespace cometune::kernels::cpu {

template <typename Real>
class HeldMatrix {
 public:
  static constexpr int most_terms = 16;

  static bool takes(const SmallProducts<Real>& all) {
    return all.matrix_step == 0 && all.count >= 2 * together && all.beta == 0 &&
           all.terms <= most_terms && all.input_step == all.terms &&
           all.outputs * sizeof(Real) <= 64;
  }

  template <int Terms = most_terms>
  static void multiply(const SmallProducts<Real>& all) {
    if constexpr (Terms > 1) {
      if (all.terms < Terms) {
        return multiply<Terms - 1>(all);
      }
    }
    (all.outputs * sizeof(Real) <= 32 ? multiply_held<32, Terms> : multiply_held<64, Terms>)(all);
  }

 private:
  /// So many sums at once hide the time that each addition takes.
  static constexpr int together = 4;
  static constexpr int lookahead = 2048 / sizeof(Real);

  /// The first lanes of a register. The mask has a bit for every four bytes.
  template <int Bytes>
  struct Line {
    using Type [[gnu::vector_size(Bytes)]] = Real;

    static Type load(__mmask16 mask, const Real* from) {
      if constexpr (Bytes == 64) {
        return reinterpret_cast<Type>(_mm512_maskz_loadu_ps(mask, from));
      } else {
        return reinterpret_cast<Type>(_mm256_maskz_loadu_ps(mask, from));
      }
    }

    static void store(__mmask16 mask, Real* to, Type value) {
      if constexpr (Bytes == 64) {
        _mm512_mask_storeu_ps(to, mask, reinterpret_cast<__m512>(value));
      } else {
        _mm256_mask_storeu_ps(to, mask, reinterpret_cast<__m256>(value));
      }
    }
  };

  template <int Bytes, int Terms>
  [[gnu::noinline]] static void multiply_held(const SmallProducts<Real>& products) {
    using Wide = typename Line<Bytes>::Type;
    const SmallProducts<Real> all = products;
    const __mmask16 mask = (1 << all.outputs * sizeof(Real) / 4) - 1;
    Wide lines[Terms];
    COMETUNE_UNROLL_ALL
    for (int term = 0; term < Terms; ++term) {
      lines[term] = all.alpha * Line<Bytes>::load(mask, all.matrix + term * all.leading_dimension);
    }
    for (std::int64_t next = 0; next < all.count; next += together) {
      // The last turn may repeat some products, which does no harm as y is not read.
      const std::int64_t first = next + together <= all.count ? next : all.count - together;
      const Real* input = all.input + first * Terms;
      Real* output = all.output + first * all.output_step;
      COMETUNE_UNROLL_ALL
      for (int line = 0; line < together * Terms; line += 64 / sizeof(Real)) {
        __builtin_prefetch(input + line + lookahead);
        __builtin_prefetch(output + line + lookahead, 1);
      }
      Wide sums[together];
      COMETUNE_UNROLL_ALL
      for (int term = 0; term < Terms; ++term) {
        COMETUNE_UNROLL_ALL
        for (int vector = 0; vector < together; ++vector) {
          const Wide product = lines[term] * input[vector * Terms + term];
          sums[vector] = term == 0 ? product : sums[vector] + product;
        }
      }
      COMETUNE_UNROLL_ALL
      for (int vector = 0; vector < together; ++vector) {
        Line<Bytes>::store(mask, output + vector * all.output_step, sums[vector]);
      }
    }
  }
};

}  // namespace cometune::kernels::cpu
#endif
