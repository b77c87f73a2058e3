#pragma once

#include <cstddef>

#include "cometune/kernels/family/accuracy.hpp"

/// The harness' own GPU kernels, queued on the default stream. All pointers are to the GPU.
namespace cometune::harness::cuda {

/// Reads, or copies, a whole number of 16 KiB blocks.
void read_memory(void* buffer, std::size_t bytes);
void copy_memory(void* to, const void* from, std::size_t bytes);

/// Keeps every arithmetic unit busy with multiply-adds, and returns how many flops that is.
double burn_flops(kernels::Precision precision, int multiprocessors, void* scratch);

}  // namespace cometune::harness::cuda
