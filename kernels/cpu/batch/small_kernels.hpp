#pragma once

// The loops for small products, written once and compiled for each instruction set. They call no
// library function, as the linker could keep its AVX-512 copy for the whole program.
//
// Where a length is no multiple of a register, the last register is moved back to end with the
// line, and so repeats some of its neighbour's work.
//
//     a line of 11:    0 1 2 3 4 5 6 7 8 9 10
//     registers of 8:  └──────first──┘
//                            └──────last────┘

#include <utility>

#include "cometune/kernels/cpu/batch/held_matrix.hpp"
#include "cometune/kernels/cpu/batch/shuffle.hpp"
#include "cometune/kernels/cpu/batch/thin_matrix.hpp"

namespace cometune::kernels::cpu {

/// Each instruction set has its own register width, so no instantiation is shared between two.
template <typename Real, int register_bytes>
class SmallLoops {
 public:
  static constexpr SmallKernels<Real> table() {
    return {across_lines, along_lines<widest>, {thin<1>(), thin<2>(), thin<3>(), thin<4>()}};
  }

 private:
  using Index = std::int64_t;
  using Products = SmallProducts<Real>;

  static constexpr int widest = register_bytes / sizeof(Real);
  static constexpr int narrowest = 16 / sizeof(Real);
  static constexpr int most_registers = 4;
  /// Registers that hold sums; the rest hold a line and an input.
  static constexpr int sum_registers = register_bytes == 64 ? 24 : 12;
  /// The hardware's own prefetching starts anew on every page.
  static constexpr Index lookahead_bytes = 2048;

  template <int Lanes>
  struct Register {
    using Type [[gnu::vector_size(Lanes * sizeof(Real)), gnu::aligned(sizeof(Real))]] = Real;

    static Type load(const Real* from) { return *reinterpret_cast<const Type*>(from); }
    static void store(Real* to, Type value) { *reinterpret_cast<Type*>(to) = value; }
  };

  template <int Length>
  static constexpr SmallKernels<Real>::Thin thin() {
    return {ThinMatrix<Real, widest, Length>::across_lines,
            ThinMatrix<Real, widest, Length>::along_lines};
  }

  static constexpr int narrower(int lanes) { return lanes == narrowest ? 1 : lanes / 2; }

  static void fetch_ahead(const Real* address) {
    __builtin_prefetch(reinterpret_cast<const char*>(address) + lookahead_bytes);
  }

  /// `Vectors` products from `first` on. More than one must share their matrix.
  template <int Lanes, int Registers, int Vectors, bool Scales>
  [[gnu::always_inline]] static void sum_tile(const Products& all, Index first) {
    using Wide = Register<Lanes>;
    const auto place = [&](int index) {
      return index > 0 && index + 1 == Registers ? all.outputs - Lanes : index * Lanes;
    };
    const Real* line = all.matrix + (Vectors == 1 ? first * all.matrix_step : 0);
    const Real* input = all.input + first * all.input_step;
    typename Wide::Type sums[Vectors][Registers] = {};
    const Real* const end = input + all.terms;
    do {
      // The operand of the inner loop stays in registers, so that loop must be the shorter one.
      COMETUNE_UNROLL_ALL
      for (int turn = 0; turn < Registers * Vectors; ++turn) {
        const int index = Registers < Vectors ? turn % Registers : turn / Vectors;
        const int vector = Registers < Vectors ? turn / Registers : turn % Vectors;
        const auto entries = Wide::load(line + place(index));
        if constexpr (Vectors == 1 && sizeof entries >= 32) {
          fetch_ahead(line + index * Lanes);
        }
        sums[vector][index] += entries * input[vector * all.input_step];
      }
      line += all.leading_dimension;
    } while (++input != end);
    Real* output = all.output + first * all.output_step;
    COMETUNE_UNROLL_ALL
    for (int vector = 0; vector < Vectors; ++vector, output += all.output_step) {
      // Registers overlap, so all the old outputs are read before a new one is written.
      COMETUNE_UNROLL_ALL
      for (int index = 0; index < (Scales ? Registers : 0); ++index) {
        sums[vector][index] *= all.alpha;
        if (all.beta != 0) {
          sums[vector][index] += all.beta * Wide::load(output + place(index));
        }
      }
      COMETUNE_UNROLL_ALL
      for (int index = 0; index < Registers; ++index) {
        Wide::store(output + place(index), sums[vector][index]);
      }
    }
  }

  /// The copy tells the compiler that no store changes the sizes.
  template <int Lanes, int Registers, bool Scales = false>
  [[gnu::noinline]] static void sum_tiles(const Products& products) {
    constexpr int vectors = sum_registers / Registers < 8 ? sum_registers / Registers : 8;
    if (!Scales && (products.alpha != 1 || products.beta != 0)) {
      return sum_tiles<Lanes, Registers, true>(products);
    }
    const Products all = products;
    Index first = 0;
    if (all.matrix_step == 0) {
      for (; first + vectors <= all.count; first += vectors) {
        sum_tile<Lanes, Registers, vectors, Scales>(all, first);
      }
    }
    for (; first < all.count; ++first) {
      sum_tile<Lanes, Registers, 1, Scales>(all, first);
    }
  }

  /// With the widest registers that the outputs fill, and as few as cover them.
  template <int Lanes, int Registers>
  static void cover_outputs(const Products& all) {
    if constexpr (Lanes > 1) {
      if (all.outputs < Lanes) {
        return cover_outputs<narrower(Lanes), narrower(Lanes) == 1 ? Lanes - 1 : 2>(all);
      }
    }
    if constexpr (Registers > 1) {
      if (all.outputs <= (Registers - 1) * Lanes) {
        return cover_outputs<Lanes, Registers - 1>(all);
      }
    }
    sum_tiles<Lanes, Registers>(all);
  }

  static void across_lines(const Products& all) {
#ifdef __AVX512F__
    if (HeldMatrix<Real>::takes(all)) {
      return HeldMatrix<Real>::multiply(all);
    }
#endif
    const Index tiles = (all.outputs - 1) / (most_registers * widest) + 1;
    if (tiles == 1) {
      return cover_outputs<widest, most_registers>(all);
    }
    for (Index index = 0; index < tiles; ++index) {
      const Index first = all.outputs * index / tiles;
      Products tile = all;
      tile.matrix += first;
      tile.output += first;
      tile.outputs = static_cast<int>(all.outputs * (index + 1) / tiles - first);
      cover_outputs<widest, most_registers>(tile);
    }
  }

  /// Sums of neighbouring lanes: those of `left`, and then those of `right`.
  template <typename Wide, int... Lane>
  static Wide add_pairs(Wide left, Wide right, std::integer_sequence<int, Lane...> /*lanes*/) {
    return COMETUNE_SHUFFLE(left, right, 2 * Lane...) +
           COMETUNE_SHUFFLE(left, right, (2 * Lane + 1)...);
  }

  /// The sums of as many lines as a register has lanes, one in each.
  template <int Lanes>
  [[gnu::always_inline]] static auto sum_lines(const Products& all, const Real* matrix,
                                               const Real* input, int lines) {
    using Wide = Register<Lanes>;
    typename Wide::Type sums[Lanes] = {};
    const auto line = [&](int index) {
      return matrix + (index < lines ? index : lines - 1) * all.leading_dimension;
    };
    int term = 0;
    for (; term + Lanes <= all.terms; term += Lanes) {
      COMETUNE_UNROLL_ALL
      for (int index = 0; index < Lanes; ++index) {
        sums[index] += Wide::load(line(index) + term) * Wide::load(input + term);
      }
    }
    if constexpr (Lanes > 1) {
      if (term < all.terms) {
        static constexpr Real lanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        const int last = all.terms - Lanes;
        const auto is_new = Wide::load(lanes) >= static_cast<Real>(term - last);
        COMETUNE_UNROLL_ALL
        for (int index = 0; index < Lanes; ++index) {
          sums[index] =
              is_new ? sums[index] + Wide::load(line(index) + last) * Wide::load(input + last)
                     : sums[index];
        }
      }
      COMETUNE_UNROLL_ALL
      for (int pairs = Lanes / 2; pairs > 0; pairs /= 2) {
        COMETUNE_UNROLL_ALL
        for (int index = 0; index < pairs; ++index) {
          sums[index] = add_pairs(sums[2 * index], sums[2 * index + 1],
                                  std::make_integer_sequence<int, Lanes>());
        }
      }
    }
    return sums[0];
  }

  /// With the widest registers that the terms fill, unless the outputs would leave most lanes idle.
  template <int Lanes>
  static void along_lines(const Products& products) {
    using Wide = Register<Lanes>;
    if constexpr (Lanes > 1) {
      if (products.terms < Lanes || (Lanes > narrowest && products.outputs < Lanes)) {
        return along_lines<narrower(Lanes)>(products);
      }
    }
    const Products all = products;
    for (Index product = 0; product < all.count; ++product) {
      const Real* matrix = all.matrix + product * all.matrix_step;
      Real* output = all.output + product * all.output_step;
      for (int first = 0; first < all.outputs; first += Lanes) {
        const int lines = all.outputs - first;
        const auto sums = all.alpha * sum_lines<Lanes>(all, matrix + first * all.leading_dimension,
                                                       all.input + product * all.input_step, lines);
        if (lines >= Lanes) {
          Wide::store(output + first,
                      all.beta == 0 ? sums : sums + all.beta * Wide::load(output + first));
          continue;
        }
        for (int index = 0; index < lines; ++index) {
          Real& result = output[first + index];
          result = all.beta == 0 ? sums[index] : sums[index] + all.beta * result;
        }
      }
    }
  }
};

template <int register_bytes>
constexpr SmallKernelSet make_small_kernels() {
  return {SmallLoops<float, register_bytes>::table(), SmallLoops<double, register_bytes>::table()};
}

}  // namespace cometune::kernels::cpu
