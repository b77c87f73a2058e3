#pragma once

#include <cstdint>

#include "cometune/base/cpu_device.hpp"

namespace cometune::kernels::cpu {

/// The most terms that the small kernels add one after another.
inline constexpr int longest_small_sum = 256;

/// The longest line of a thin matrix.
inline constexpr int longest_thin_line = 4;

/// Products of one size:  output ← α · matrix · input + β · output,  with steps from each to the
/// next.
template <typename Real>
struct SmallProducts {
  const Real* matrix;
  const Real* input;
  Real* output;
  std::int64_t matrix_step;  ///< 0 if they share it
  std::int64_t input_step;
  std::int64_t output_step;
  std::int64_t count;
  std::int64_t leading_dimension;
  int outputs;
  int terms;
  Real alpha;
  Real beta;
};

/// For one instruction set and precision. They read nothing outside the operands.
template <typename Real>
struct SmallKernels {
  void (*across_lines)(const SmallProducts<Real>&);  ///< a line has a term of each sum
  void (*along_lines)(const SmallProducts<Real>&);   ///< a line has all terms of one sum

  /// The same, for many lines that are short and touch.
  struct Thin {
    void (*across_lines)(const SmallProducts<Real>&);
    void (*along_lines)(const SmallProducts<Real>&);
  };
  Thin thin[longest_thin_line];  ///< from lines of 1 on
};

struct SmallKernelSet {
  SmallKernels<float> float32;
  SmallKernels<double> float64;

  const SmallKernels<float>& for_type(float /*type*/) const { return float32; }
  const SmallKernels<double>& for_type(double /*type*/) const { return float64; }
};

extern const SmallKernelSet portable_small_kernels;
extern const SmallKernelSet avx2_small_kernels;
extern const SmallKernelSet avx512_small_kernels;

const SmallKernelSet& small_kernels(InstructionSet instructions);

}  // namespace cometune::kernels::cpu
