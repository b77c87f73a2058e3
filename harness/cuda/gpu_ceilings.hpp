#pragma once

#include "cometune/harness/instruments.hpp"

namespace cometune::harness::cuda {

/// The best of a few short runs of streaming kernels, multiply-add loops and large cuBLAS GEMMs.
Ceilings measure_gpu_ceilings(Device& device, Instruments& instruments);

}  // namespace cometune::harness::cuda
