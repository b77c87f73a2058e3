#pragma once

#include <cstdint>
#include <vector>

#include "cometune/kernels/gemv/random_data.hpp"
#include "cometune/kernels/schedule.hpp"

/// Where a workload's matrices and input vectors lie in their buffers.
namespace cometune::kernels {

/// Patches that cover the matrices, or the parts of x that are read, and nothing else. Their
/// scales span 12 decades. Matrices or vectors that share numbers share a scale.
std::vector<Patch> matrix_patches(const Workload& workload, std::uint32_t key);
std::vector<Patch> input_patches(const Workload& workload, std::uint32_t key);

}  // namespace cometune::kernels
