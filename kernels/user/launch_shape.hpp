#pragma once

#include <array>

#include "cometune/kernels/user/description.hpp"

namespace cometune::kernels::user {

struct LaunchShape {
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  int shared_bytes = 0;
};

/// Of a CUDA source, for one batch's values. Throws InputError if the GPU would refuse it.
LaunchShape launch_shape(const Description& description, std::span<const std::int64_t> values,
                         const DeviceInfo& gpu);

}  // namespace cometune::kernels::user
