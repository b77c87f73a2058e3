#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "cometune/base/cuda/cublas.hpp"
#include "cometune/kernels/cuda/side_streams.hpp"
#include "cometune/kernels/cuda/workspace.hpp"

namespace cometune::kernels::cuda {

using CublasCall = std::function<cublasStatus_t(cublasHandle_t)>;

/// Runs independent cuBLAS calls, shared among some streams and, if asked, replayed from a graph.
class CublasCalls {
 public:
  CublasCalls(std::vector<CublasCall> calls, std::size_t streams, bool as_graph,
              Workspace& workspace);

  /// A graph is recorded when the calls come with the same arguments as the last time.
  void run(cudaStream_t stream, bool has_new_arguments = false);

 private:
  void issue(cudaStream_t stream);
  void record_graph();

  std::vector<CublasCall> calls_;
  bool as_graph_;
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
