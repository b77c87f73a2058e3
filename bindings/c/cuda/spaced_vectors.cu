#include <algorithm>

#include "cometune/base/cuda/check.hpp"
#include "cometune/bindings/c/spaced_vectors.hpp"

namespace cometune::bindings {
namespace {

template <class Step>
__global__ void for_each_index(Step step) {
  const std::int64_t threads = std::int64_t{gridDim.x} * blockDim.x;
  const std::int64_t first = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  for (std::int64_t index = first; index < step.size(); index += threads) {
    step(index);
  }
}

}  // namespace

template <class Step>
void run_on_gpu(const Step& step, Stream stream) {
  constexpr int threads = 256;
  const auto blocks = static_cast<int>(std::min<std::int64_t>(step.size() / threads + 1, 1 << 16));
  for_each_index<<<blocks, threads, 0, static_cast<cudaStream_t>(stream)>>>(step);
  check_launch("a copy of vectors");
}

template void run_on_gpu(const Addition<float>&, Stream);
template void run_on_gpu(const Addition<double>&, Stream);
template void run_on_gpu(const Pointing<float>&, Stream);
template void run_on_gpu(const Pointing<double>&, Stream);

}  // namespace cometune::bindings
