#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "cometune/base/cuda/cublas.hpp"
#include "cometune/kernels/cuda/side_streams.hpp"
#include "cometune/kernels/cuda/workspace.hpp"

namespace cometune::kernels::cuda {

using CublasCall = std::function<cublasStatus_t(cublasHandle_t)>;

/// Runs independent cuBLAS calls whose arguments never change, dealt out to some streams and,
/// if asked, recorded once as a graph.
class CublasCalls {
 public:
  CublasCalls(std::vector<CublasCall> calls, std::size_t streams, bool as_graph,
              Workspace& workspace);

  void run(cudaStream_t stream);

 private:
  void issue(cudaStream_t stream);
  void record_graph();

  std::vector<CublasCall> calls_;
  std::size_t streams_;
  SideStreams sides_;
  std::size_t scratch_bytes_;  ///< per stream
  char* scratch_;
  std::unique_ptr<cublasContext, cublasStatus_t (*)(cublasHandle_t)> handle_{
      nullptr, COMETUNE_CUBLAS(cublasDestroy)};
  std::unique_ptr<CUgraphExec_st, cudaError_t (*)(cudaGraphExec_t)> graph_{nullptr,
                                                                           cudaGraphExecDestroy};
};

}  // namespace cometune::kernels::cuda
