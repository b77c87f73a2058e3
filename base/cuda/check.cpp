#include "cometune/base/cuda/check.hpp"

#include <fmt/format.h>

#include "cometune/base/error.hpp"

namespace cometune {

void check(cudaError_t status, std::string_view what) {
  if (status == cudaSuccess) {
    return;
  }
  // The runtime remembers the error, and would blame the next launch for it.
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) {
    throw OutOfMemory(fmt::format("the GPU ran out of memory while {}", what));
  }
  // No version shows these beforehand. A container may have the driver without its compiler.
  const bool cannot_compile =
      status == cudaErrorJitCompilerNotFound || status == cudaErrorJitCompilationDisabled;
  const char* remedy =
      cannot_compile ? "; rebuild Cometune on this machine, so that the GPU gets machine code" : "";
  throw Failure(
      fmt::format("CUDA failed while {}: {}{}", what, cudaGetErrorString(status), remedy));
}

void check_launch(std::string_view kernel) {
  const cudaError_t status = cudaGetLastError();
  if (status != cudaSuccess) {
    check(status, fmt::format("launching {}", kernel));
  }
}

}  // namespace cometune
