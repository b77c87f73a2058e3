#pragma once

#include <string>

#include "cometune/kernels/variant.hpp"

namespace cometune::testing {

/// A variant named "faulty" that wraps the device's default kernel, for the `fp32` class. Its knob
/// `fault` says what goes wrong, and its knob `delay` adds microseconds to each application.
const kernels::Variant& faulty_variant(DeviceKind device);

kernels::Registry registry_with_faulty(DeviceKind device);

kernels::Candidate faulty_candidate(const kernels::Request& request, const std::string& fault,
                                    int delay = 0);

/// A small core on "cpu" or "cuda", in the `fp32` class.
kernels::Request small_request(const std::string& device);

}  // namespace cometune::testing
