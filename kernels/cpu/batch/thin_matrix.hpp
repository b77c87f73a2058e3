#pragma once

// A matrix whose lines are a few numbers long and touch. A register then takes several lines, and
// `Length` registers take as many lines as one has lanes.
//
//     lines of 3:       0 0 0 1 1 1 2 2 2 3 3 3
//     registers of 4:   └first┘ └second┘ └third┘

#include <utility>

#include "cometune/kernels/cpu/batch/held_matrix.hpp"
#include "cometune/kernels/cpu/batch/shuffle.hpp"

namespace cometune::kernels::cpu {

template <typename Real, int Lanes, int Length>
class ThinMatrix {
 public:
  /// `Length` outputs. Each lane sums a part of one, so the terms may be `Lanes` times as many as
  /// usual.
  static void across_lines(const SmallProducts<Real>& all) {
    for (std::int64_t product = 0; product < all.count; ++product) {
      const Real* matrix = all.matrix + product * all.matrix_step;
      const Real* input = all.input + product * all.input_step;
      Wide sums[Length] = {};
      int term = 0;
      for (; term + Lanes <= all.terms; term += Lanes) {
        add_lines(matrix + term * Length, load(input + term), sums, Registers());
      }
      Real totals[Length] = {};
      COMETUNE_UNROLL_ALL
      for (int index = 0; index < Length * Lanes; ++index) {
        totals[index % Length] += sums[index / Lanes][index % Lanes];
      }
      for (int output = 0; output < Length; ++output) {
        for (int last = term; last < all.terms; ++last) {
          totals[output] += matrix[last * Length + output] * input[last];
        }
        write(all, totals[output], all.output[product * all.output_step + output]);
      }
    }
  }

  /// `Length` terms.
  static void along_lines(const SmallProducts<Real>& products) {
    const SmallProducts<Real> all = products;
    for (std::int64_t product = 0; product < all.count; ++product) {
      const Real* line = all.matrix + product * all.matrix_step;
      const Real* input = all.input + product * all.input_step;
      Real* output = all.output + product * all.output_step;
      Real* const end = output + all.outputs;
      for (; end - output >= Lanes; output += Lanes, line += Lanes * Length) {
        const Wide sums = all.alpha * sum_lines(line, input, Registers());
        *reinterpret_cast<Wide*>(output) = all.beta == 0 ? sums : sums + all.beta * load(output);
      }
      for (; output != end; ++output, line += Length) {
        Real sum = 0;
        for (int term = 0; term < Length; ++term) {
          sum += line[term] * input[term];
        }
        write(all, sum, *output);
      }
    }
  }

 private:
  using Wide [[gnu::vector_size(Lanes * sizeof(Real)), gnu::aligned(sizeof(Real))]] = Real;
  using Registers = std::make_integer_sequence<int, Length>;
  using EachLane = std::make_integer_sequence<int, Lanes>;
  template <int... Values>
  using List = std::integer_sequence<int, Values...>;

  static Wide load(const Real* from) { return *reinterpret_cast<const Wide*>(from); }

  static void write(const SmallProducts<Real>& all, Real sum, Real& result) {
    result = all.beta == 0 ? all.alpha * sum : all.alpha * sum + all.beta * result;
  }

  /// For each lane of that register of entries, the input of its line.
  template <int Register, int... Lane>
  static Wide spread(Wide inputs, List<Lane...> /*lanes*/) {
    return COMETUNE_SHUFFLE(inputs, inputs, (Register * Lanes + Lane) / Length...);
  }

  template <int... Register>
  static void add_lines(const Real* lines, Wide inputs, Wide* sums, List<Register...> /*all*/) {
    ((sums[Register] += load(lines + Register * Lanes) * spread<Register>(inputs, EachLane())),
     ...);
  }

  /// That entry of each line, where it lies in the registers up to `Register`.
  template <int Term, int Register, int... Lane>
  static Wide gather(const Real* lines, List<Lane...> lanes) {
    const Wide entries = load(lines + Register * Lanes);
    if constexpr (Register == 0) {
      return COMETUNE_SHUFFLE(entries, entries, (Lane * Length + Term) % Lanes...);
    } else {
      const Wide earlier = gather<Term, Register - 1>(lines, lanes);
      return COMETUNE_SHUFFLE(
          earlier, entries,
          ((Lane * Length + Term) / Lanes == Register ? Lanes + (Lane * Length + Term) % Lanes
                                                      : Lane)...);
    }
  }

  template <int... Term>
  static Wide sum_lines(const Real* lines, const Real* input, List<Term...> /*all*/) {
    return (... + (gather<Term, Length - 1>(lines, EachLane()) * input[Term]));
  }
};

}  // namespace cometune::kernels::cpu
