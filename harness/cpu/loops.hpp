#pragma once

#include <cstddef>
#include <cstdint>

#include "cometune/kernels/family/accuracy.hpp"

/// One thread's inner loops, each compiled for the widest vectors that the processor has.
namespace cometune::harness::cpu {

/// Reads a multiple of 256 words, and returns a digest of them so that the reads are not dropped.
std::uint64_t read_memory(const std::uint64_t* words, std::size_t count);

/// Keeps the arithmetic units busy with multiply-adds, twelve vectors a step, and returns how many
/// flops that was.
double burn_flops(kernels::Precision precision, int steps);

/// Issues a million instructions that do nothing. That needs the core's every issue slot, so it
/// takes up to twice as long beside another hardware thread. It is written in assembly because
/// results of different builds are compared by its time.
void run_yardstick();

}  // namespace cometune::harness::cpu
