#pragma once

#include <memory>

#include "cometune/kernels/cuda/group_kernel.hpp"

namespace cometune::kernels::cuda {

enum class CublasRoute { gemv_batched, gemm_batched, gemm, gemm_grouped };

struct CublasOptions {
  CublasRoute route = CublasRoute::gemm;
  Precision arithmetic = Precision::float32;  ///< may be wider than the request's, if merged
  bool merged = true;                         ///< only the two batched routes can do without
  bool joined = false;                        ///< if not merged; see block_layout
  bool strided = false;                       ///< `gemm` makes one call for all of one shape
  bool as_graph = false;
  std::size_t streams = 1;
};

/// Whether this build's cuBLAS has grouped GEMM, which came with CUDA 12.4.
bool has_grouped_gemm();

/// Gathers the vectors, calls cuBLAS, and scatters the results.
std::unique_ptr<GroupKernel> make_cublas_kernel(const Assignment& assignment,
                                                const CublasOptions& options);

}  // namespace cometune::kernels::cuda
