#pragma once

#include <cstdint>

#include "cometune/base/host_device.hpp"

namespace cometune::transport {

/// The stretch of a run of numbers that falls to one of several equal takers.
struct Share {
  int index = 0;
  int takers = 1;
  int places = 1;  ///< it also takes the stretches of those that follow, up to this many in all

  COMETUNE_HOST_DEVICE std::int64_t first(std::int64_t count) const {
    return count * index / takers;
  }
  COMETUNE_HOST_DEVICE std::int64_t end(std::int64_t count) const {
    return count * (index + places) / takers;
  }
  std::int64_t size(std::int64_t count) const { return end(count) - first(count); }
};

}  // namespace cometune::transport
