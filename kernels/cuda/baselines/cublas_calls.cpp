#include "cometune/kernels/cuda/baselines/cublas_calls.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cometune/base/cuda/check.hpp"
#include "cometune/base/error.hpp"

namespace cometune::kernels::cuda {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

void check_cublas(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_ALLOC_FAILED) {
    throw OutOfMemory("the GPU ran out of memory in cuBLAS");
  }
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw Failure(fmt::format("cuBLAS failed: {}", COMETUNE_CUBLAS(cublasGetStatusString)(status)));
  }
}

}  // namespace

// cuBLAS asks for 32 MiB of scratch on Hopper. Many streams mean small calls, which need less.
CublasCalls::CublasCalls(std::vector<CublasCall> calls, std::size_t streams, bool as_graph,
                         Workspace& workspace)
    : calls_(std::move(calls)),
      as_graph_(as_graph && !calls_.empty()),
      streams_(std::max<std::size_t>(std::min(streams, calls_.size()), 1)),
      sides_(streams_ - 1),
      scratch_bytes_((streams_ <= 4 ? 32 : 8) * mebibyte),
      scratch_(workspace.uninitialised<char>(streams_ * scratch_bytes_)) {
  // The default math mode keeps FP32 arithmetic whole, and uses tensor cores for FP64.
  cublasHandle_t handle = nullptr;
  check_cublas(COMETUNE_CUBLAS(cublasCreate)(&handle));
  handle_.reset(handle);
}

void CublasCalls::run(cudaStream_t stream, bool has_new_arguments) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &capture), "examining a stream");
  if (has_new_arguments) {
    graph_.reset();
  }
  if (!as_graph_ || has_new_arguments || capture != cudaStreamCaptureStatusNone) {
    issue(stream);
    return;
  }
  if (!graph_) {
    record_graph();
  }
  check(cudaGraphLaunch(graph_.get(), stream), "launching a graph");
}

void CublasCalls::issue(cudaStream_t stream) {
  sides_.fork(stream);
  for (std::size_t index = 0; index < calls_.size(); ++index) {
    const std::size_t lane = index % streams_;
    check_cublas(
        COMETUNE_CUBLAS(cublasSetStream)(handle_.get(), lane == 0 ? stream : sides_[lane - 1]));
    // Results repeat bit for bit only if each stream has scratch of its own.
    check_cublas(COMETUNE_CUBLAS(cublasSetWorkspace)(
        handle_.get(), scratch_ + lane * scratch_bytes_, scratch_bytes_));
    check_cublas(calls_[index](handle_.get()));
  }
  sides_.join(stream);
}

void CublasCalls::record_graph() {
  const OwnedStream stream = make_stream();
  check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeRelaxed), "recording a graph");
  issue(stream.get());
  cudaGraph_t recorded = nullptr;
  check(cudaStreamEndCapture(stream.get(), &recorded), "recording a graph");
  cudaGraphExec_t graph = nullptr;
  const cudaError_t status = cudaGraphInstantiateWithFlags(&graph, recorded, 0);
  cudaGraphDestroy(recorded);
  check(status, "building a graph");
  graph_.reset(graph);
}

}  // namespace cometune::kernels::cuda
