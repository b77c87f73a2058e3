#pragma once

#include "cometune/kernels/variant.hpp"

/// The thesis' kernels and the cuBLAS routes, which our own kernels are measured against.
namespace cometune::kernels::cuda {

const Variant& chunked_l1_variant();
const Variant& chunked_shared_variant();
const Variant& cublas_gemv_batched_variant();
const Variant& cublas_gemm_batched_variant();
const Variant& cublas_gemm_variant();
const Variant& cublas_gemm_grouped_variant();

}  // namespace cometune::kernels::cuda
