// The registry of GPU variants.
#include "cometune/kernels/cuda/tensor/variants.hpp"
#include "cometune/kernels/cuda/backend.hpp"
#include "cometune/kernels/cuda/baselines/baselines.hpp"
#include "cometune/kernels/cuda/streaming.hpp"
#include "cometune/kernels/cuda/tiled.hpp"

namespace cometune::kernels::cuda {

std::vector<const Variant*> variants() {
  return {
      &chunked_l1_variant(),          &chunked_shared_variant(), &cublas_gemv_batched_variant(),
      &cublas_gemm_batched_variant(), &cublas_gemm_variant(),    &cublas_gemm_grouped_variant(),
      &streaming_variant(),           &tiled_variant(),          &tensor::wgmma_variant(),
      &tensor::mma_variant(),         &tensor::fp64_variant(),
  };
}

}  // namespace cometune::kernels::cuda
