#include "cometune/base/cuda/cublas.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "cometune/base/error.hpp"

namespace cometune {

void* find_in_cublas(const char* name) {
  void* library = dlopen(fmt::format("libcublas.so.{}", CUBLAS_VER_MAJOR).c_str(), RTLD_LAZY);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) {
    throw Failure(
        fmt::format("cannot load cuBLAS ({}); put its folder on LD_LIBRARY_PATH", dlerror()));
  }
  return function;
}

}  // namespace cometune
