#pragma once

#include <span>

#include "cometune/kernels/batches.hpp"
#include "cometune/kernels/cuda/baselines/cublas_calls.hpp"
#include "cometune/kernels/plan.hpp"

namespace cometune::kernels::cuda {

/// In the order of the `call` knob's choices.
enum class DirectCall { gemv, gemm, grouped };

/// What cuBLAS calls on the caller's own buffers take. They read it each time they are issued.
struct DirectOperands {
  Numbers numbers = Numbers::real;
  Precision precision = Precision::float32;
  bool are_tables = false;  ///< each of the three is an array with a pointer for every matrix
  const void* matrices = nullptr;
  const void* input = nullptr;  ///< with fp16 or bf16 matrices, of their type
  void* output = nullptr;
  Scalars scalars;
};

/// One for each batch, or one grouped call for all. The operands must outlive the calls.
std::vector<CublasCall> direct_calls(DirectCall call, std::span<const DirectedBatch> batches,
                                     const DirectOperands& operands);

/// table[i] ← buffer + offsets[i] numbers, all on the device.
void point_into(const void* buffer, std::size_t number_bytes, const std::int64_t* offsets,
                std::int64_t count, const void** table, cudaStream_t stream);

/// Rounds floats to fp16 or bf16, as cuBLAS has no product of such a matrix and an FP32 vector.
void shorten(Numbers numbers, const float* from, void* to, std::int64_t count, cudaStream_t stream);

}  // namespace cometune::kernels::cuda
