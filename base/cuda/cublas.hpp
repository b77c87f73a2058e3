#pragma once

#include <cublas_v2.h>

namespace cometune {

/// Loads cuBLAS on first use, since linking it would add a quarter of a second to every start of
/// the program. Throws Failure if it is missing.
void* find_in_cublas(const char* name);

#define COMETUNE_QUOTED(name) #name

/// A pointer to that function of cuBLAS.
#define COMETUNE_CUBLAS(function)                                                     \
  [] {                                                                                \
    static void* const found = ::cometune::find_in_cublas(COMETUNE_QUOTED(function)); \
    return reinterpret_cast<decltype(&(function))>(found);                            \
  }()

}  // namespace cometune
