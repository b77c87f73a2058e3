#pragma once

#include <memory>

#include "cometune/base/device.hpp"

namespace cometune {

std::shared_ptr<Device> open_cpu();

/// Uninitialised host memory, as Device::allocate gives it. Throws OutOfMemory.
Buffer allocate_on_host(std::size_t bytes);

/// The instruction sets that our kernels are compiled for, narrowest first.
enum class InstructionSet { portable, avx2, avx512 };

InstructionSet widest_instruction_set();

}  // namespace cometune
