#include "cometune/kernels/cuda/variants.hpp"

namespace cometune::kernels::cuda {

std::vector<const Variant*> variants() {
  return {
      COMETUNE_VARIANT(chunked_l1_variant),
      COMETUNE_VARIANT(chunked_shared_variant),
      COMETUNE_VARIANT(cublas_gemv_batched_variant),
      COMETUNE_VARIANT(cublas_gemm_batched_variant),
      COMETUNE_VARIANT(cublas_gemm_variant),
      COMETUNE_VARIANT(cublas_gemm_grouped_variant),
      COMETUNE_VARIANT(cublas_direct_variant),
      COMETUNE_VARIANT(cusparse_bsr_variant),
      COMETUNE_VARIANT(batch_variant),
      COMETUNE_VARIANT(by_output_variant),
      COMETUNE_VARIANT(streaming_variant),
      COMETUNE_VARIANT(tiled_variant),
      COMETUNE_VARIANT(wgmma_variant),
      COMETUNE_VARIANT(mma_variant),
      COMETUNE_VARIANT(fp64_variant),
  };
}

}  // namespace cometune::kernels::cuda
