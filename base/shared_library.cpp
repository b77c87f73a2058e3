#include "cometune/base/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "cometune/base/error.hpp"

namespace cometune {

void* find_in_library(const std::string& file, const char* function) {
  void* library = dlopen(file.c_str(), RTLD_LAZY);
  void* found = library != nullptr ? dlsym(library, function) : nullptr;
  if (found == nullptr) {
    throw Failure(
        fmt::format("cannot load {} ({}); put its folder on LD_LIBRARY_PATH", file, dlerror()));
  }
  return found;
}

bool has_library(const std::string& file) {
  return dlopen(file.c_str(), RTLD_LAZY) != nullptr;
}

}  // namespace cometune
