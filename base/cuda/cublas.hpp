#pragma once

#include <cublas_v2.h>

#include "cometune/base/shared_library.hpp"

#define COMETUNE_CUBLAS_FILE ("libcublas.so." + std::to_string(CUBLAS_VER_MAJOR))

/// A pointer to that function of cuBLAS. Linking it would add a quarter of a second to every start.
#define COMETUNE_CUBLAS(function) COMETUNE_LOADED(COMETUNE_CUBLAS_FILE, function)
