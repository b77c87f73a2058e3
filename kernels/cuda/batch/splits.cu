// Adds the splits' partial sums, always in the same order.
#include <algorithm>
#include <bit>

#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/batch/addresses.cuh"
#include "cometune/kernels/cuda/rates.hpp"

namespace cometune::kernels::cuda::batch {
namespace {

/// Threads along x have other outputs, and those along y share an output's splits.
template <typename Number>
__global__ void __launch_bounds__(most_threads) add_partial_sums(const Launch launch) {
  __shared__ Number sums[most_threads];
  const DirectedBatch& batch = launch.batch;
  const std::int64_t size = batch.products() * batch.outputs;
  const std::int64_t index = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const auto* partial_sums = static_cast<const Number*>(launch.partial_sums);
  Number sum{};
  wait_for_last_launch();
#pragma unroll 4
  for (int split = threadIdx.y; split < launch.tiling.splits; split += blockDim.y) {
    sum = sum + partial_sums[split * size + min(index, size - 1)];
  }
  const int self = threadIdx.y * blockDim.x + threadIdx.x;
  for (int half = blockDim.y / 2; half > 0; half /= 2) {
    if (threadIdx.y >= half && threadIdx.y < 2 * half) {
      sums[self] = sum;
    }
    __syncthreads();
    if (threadIdx.y < half) {
      sum = sum + sums[self + half * blockDim.x];
    }
  }
  if (threadIdx.y == 0 && index < size) {
    const std::int64_t product = launch.by_pointers ? index / batch.outputs : 0;
    Output<Number>(launch, product).write(index - product * batch.outputs, sum);
  }
}

}  // namespace

bool can_overlap_splits() {
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, add_partial_sums<float>), "examining a kernel");
  // Code that was compiled for an older card does not wait, and older graphs cannot hold the
  // overlap.
  return compiled.ptxVersion >= 90 && CUDART_VERSION >= 12030;
}

void add_splits(const Launch& launch, cudaStream_t stream) {
  const unsigned sharers =
      std::bit_floor<unsigned>(std::clamp(launch.tiling.splits / 4, 1, most_threads));
  const dim3 threads(most_threads / sharers, sharers);
  const std::int64_t blocks = divide_up(launch.batch.products() * launch.batch.outputs, threads.x);
  with_entry_type(launch, [&](auto entry) {
    const auto kernel = add_partial_sums<NumberOf<decltype(entry)>>;
    cudaLaunchAttribute overlap{cudaLaunchAttributeProgrammaticStreamSerialization};
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const unsigned attributes = launch.overlaps_splits ? 1 : 0;
    const cudaLaunchConfig_t configuration{dim3(blocks), threads, 0, stream, &overlap, attributes};
    check(cudaLaunchKernelEx(&configuration, kernel, launch), "adding a batch's splits");
  });
}

}  // namespace cometune::kernels::cuda::batch
