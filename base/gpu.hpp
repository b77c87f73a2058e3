#pragma once

#include <memory>

#include "cometune/base/device.hpp"

namespace cometune {

/// Makes that GPU the calling thread's current one. Throws InputError if it is not there, or if
/// the build or the driver does not suit it.
std::shared_ptr<Device> open_gpu(int index);

}  // namespace cometune
