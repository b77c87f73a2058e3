#pragma once

#include <cuda_runtime_api.h>

#include "cometune/kernels/cuda/batch/tiling.hpp"
#include "cometune/kernels/family/accuracy.hpp"
#include "cometune/kernels/plan.hpp"

namespace cometune::kernels::cuda::batch {

/// All that one batch's kernel needs. It is passed to the kernel as it is.
struct Launch {
  DirectedBatch batch;
  Tiling tiling;
  Numbers numbers = Numbers::real;
  Precision precision = Precision::float32;
  bool by_pointers = false;
  bool overlaps_splits = false;
  const void* matrices = nullptr;
  const void* input = nullptr;
  void* output = nullptr;
  void* partial_sums = nullptr;  ///< [split][product][output]; needed if there are several splits
  Scalars scalars;
};

void run_staged(const Launch& launch, cudaStream_t stream);
void run_across_lines(const Launch& launch, cudaStream_t stream);
void run_along_lines(const Launch& launch, cudaStream_t stream);
void run_tiled(const Launch& launch, const DeviceInfo& gpu, cudaStream_t stream);
void run_tensor(const Launch& launch, const DeviceInfo& gpu, cudaStream_t stream);
void run_tensor_tiled(const Launch& launch, const DeviceInfo& gpu, cudaStream_t stream);
void run_tensor_direct(const Launch& launch, cudaStream_t stream);

/// Whether, on the current GPU, `add_splits` may start before the launch that it follows ends.
bool can_overlap_splits();

/// Turns the partial sums into the output.
void add_splits(const Launch& launch, cudaStream_t stream);

}  // namespace cometune::kernels::cuda::batch
