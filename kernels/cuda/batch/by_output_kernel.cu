// A thread sums all that reaches one output, so no two write to the same place.
#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/batch/by_output_kernel.hpp"
#include "cometune/kernels/cuda/rates.hpp"

namespace cometune::kernels::cuda {
namespace {

constexpr int threads = 128;

template <typename Real>
__global__ void __launch_bounds__(threads)
    sum_outputs(const DeviceOutputTable table, const Real* __restrict__ matrices,
                const Real* __restrict__ input, Real* __restrict__ output, Real alpha, Real beta) {
  constexpr int steps = 8;
  const std::int64_t index = std::int64_t{blockIdx.x} * threads + threadIdx.x;
  if (index >= table.outputs) {
    return;
  }
  const OutputTable::Stretch* stretch = table.stretches + table.owners[index];
  const int row = index - stretch->first_output;
  const int end = stretch[1].first_piece;
  // There may be any number of pieces.
  double total = 0;
  for (int next = stretch->first_piece; next < end; ++next) {
    const OutputTable::Piece piece = table.pieces[next];
    const std::int64_t stride = table.is_transposed ? 1 : piece.leading_dimension;
    const Real* line =
        matrices + piece.corner + (table.is_transposed ? row * piece.leading_dimension : row);
    Real sum = 0;
    for (int first = 0; first < piece.terms; first += steps) {
      Real entries[steps];
      Real inputs[steps];
#pragma unroll
      for (int step = 0; step < steps; ++step) {
        const int term = first + step;
        entries[step] = term < piece.terms ? line[term * stride] : 0;
        inputs[step] = term < piece.terms ? input[piece.from + term] : 0;
      }
#pragma unroll
      for (int step = 0; step < steps; ++step) {
        sum = fma(entries[step], inputs[step], sum);
      }
    }
    total += sum;
  }
  const Real result = alpha * static_cast<Real>(total);
  output[index] = beta == 0 ? result : fma(beta, output[index], result);
}

template <typename Real>
void launch(const DeviceOutputTable& table, const void* matrices, const Operands& operands,
            cudaStream_t stream) {
  sum_outputs<Real><<<divide_up(table.outputs, threads), threads, 0, stream>>>(
      table, static_cast<const Real*>(matrices), static_cast<const Real*>(operands.input),
      static_cast<Real*>(operands.output), operands.alpha, operands.beta);
}

}  // namespace

void sum_by_output(const DeviceOutputTable& table, Precision precision, const void* matrices,
                   const Operands& operands, cudaStream_t stream) {
  if (table.outputs > 0) {
    (precision == Precision::float64 ? launch<double> : launch<float>)(table, matrices, operands,
                                                                       stream);
    check_launch("the sum by output");
  }
}

}  // namespace cometune::kernels::cuda
