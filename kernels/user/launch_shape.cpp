#include "cometune/kernels/user/launch_shape.hpp"

#include <fmt/format.h>

namespace cometune::kernels::user {
namespace {

// From the CUDA programming guide's table of technical specifications.
using Extents = std::array<std::int64_t, 3>;
constexpr Extents largest_grid{INT32_MAX, 65'535, 65'535};
constexpr Extents largest_block{1024, 1024, 64};
constexpr std::int64_t most_threads_in_block = 1024;

void require_between(const Formula& formula, std::int64_t value, std::int64_t least,
                     std::int64_t most) {
  if (value < least || value > most) {
    throw InputError(fmt::format("{}: '{}' gives {}, and the GPU takes {} to {}",
                                 formula.line.place, formula.line.text, value, least, most));
  }
}

std::array<unsigned, 3> extents_of(const Formula& formula, std::span<const std::int64_t> values,
                                   const Extents& largest) {
  const std::vector<std::int64_t> given = formula.evaluate(values);
  std::array<unsigned, 3> extents{1, 1, 1};
  for (std::size_t axis = 0; axis < given.size(); ++axis) {
    require_between(formula, given[axis], 1, largest[axis]);
    extents[axis] = static_cast<unsigned>(given[axis]);
  }
  return extents;
}

}  // namespace

LaunchShape launch_shape(const Description& description, std::span<const std::int64_t> values,
                         const DeviceInfo& gpu) {
  LaunchShape shape{extents_of(description.grid, values, largest_grid),
                    extents_of(description.block, values, largest_block)};
  require_between(description.block, shape.block[0] * shape.block[1] * shape.block[2], 1,
                  most_threads_in_block);
  for (const std::int64_t bytes : description.shared.evaluate(values)) {
    require_between(description.shared, bytes, 0, gpu.shared_bytes_per_block);
    shape.shared_bytes = static_cast<int>(bytes);
  }
  return shape;
}

}  // namespace cometune::kernels::user
