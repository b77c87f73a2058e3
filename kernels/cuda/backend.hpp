#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cometune/kernels/device.hpp"
#include "cometune/kernels/variant.hpp"

/// All that the rest of the library knows of CUDA. Every build has these functions.
namespace cometune::kernels::cuda {

/// Makes that GPU the calling thread's current one. Throws InputError if it is not there.
std::shared_ptr<Device> open_gpu(int index);

/// Empty in a build without CUDA or on a machine without a driver.
std::vector<DeviceInfo> list_gpus();

/// Why `list_gpus` is empty; empty if it is not.
std::string why_no_gpu();

/// The GPU variants of this build, whether or not the machine has a GPU.
std::vector<const Variant*> variants();

}  // namespace cometune::kernels::cuda
