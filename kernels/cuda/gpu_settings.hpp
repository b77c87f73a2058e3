#pragma once

#include <string>
#include <vector>

#include "cometune/kernels/variant.hpp"

namespace cometune::kernels::cuda {

/// Every GPU variant has this one.
Knob memory_knob();

/// What every GPU variant objects to: another device, a value that is missing or absurd, and
/// unified memory that cannot fit.
std::string settings_objection(const Request& request, const std::vector<Knob>& knobs,
                               const Settings& settings);

/// Throws InputError for a buffer of complex numbers that the GPU could not load whole.
void require_aligned(const Request& request, std::initializer_list<const void*> buffers);

}  // namespace cometune::kernels::cuda
