#pragma once

#include <string>

#include "cometune/base/device.hpp"

/// OpenBLAS picks a "core", which is a set of kernels, by the processor's model number. For a model
/// that it does not know it falls back to an old core, and runs up to several times slower.
namespace cometune::kernels::cpu {

/// The name of a core that uses this processor's widest instructions; empty if the one that
/// OpenBLAS has loaded does.
std::string better_openblas_core();

/// Why this device's BLAS is no fair baseline; empty if it is one.
std::string blas_handicap(const DeviceInfo& device);

}  // namespace cometune::kernels::cpu
