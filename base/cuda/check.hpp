#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <string_view>

namespace cometune {

/// Throws OutOfMemory or Failure unless `status` is success. `what` completes "while ...".
void check(cudaError_t status, std::string_view what);

/// Call after each kernel launch: reports a launch that was refused.
void check_launch(std::string_view kernel);

/// A launch may have more than 48 KiB of dynamic shared memory only after this.
template <typename... Parameters>
void allow_shared_memory(void (*kernel)(Parameters...), std::size_t bytes) {
  check(cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel),
                             cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes)),
        "reserving shared memory");
}

}  // namespace cometune
