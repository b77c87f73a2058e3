#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace cometune {

/// Throws OutOfMemory or Failure unless `status` is success. `what` completes "while ...".
void check(cudaError_t status, std::string_view what);

/// Call after each kernel launch: reports a launch that was refused.
void check_launch(std::string_view kernel);

}  // namespace cometune
