#include "cometune/solver/storage/chunks.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace cometune::storage {

Chunks::Chunks(Index extents) : extents_(std::move(extents)), shape_(extents_) {
  std::size_t room = std::size_t{1} << 17;
  for (auto extent = shape_.rbegin(); extent != shape_.rend(); ++extent) {
    const std::size_t parts = (*extent + room - 1) / room;
    *extent = (*extent + parts - 1) / parts;
    room /= *extent;
  }
}

std::size_t Chunks::pieces(std::size_t axis) const {
  return (extents_[axis] + shape_[axis] - 1) / shape_[axis];
}

std::size_t Chunks::padded_count() const {
  return std::reduce(shape_.begin(), shape_.end(), std::size_t{1}, std::multiplies());
}

int Chunks::size() const {
  std::size_t count = 1;
  for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
    count *= pieces(axis);
  }
  return static_cast<int>(count);
}

Chunks::Chunk Chunks::operator[](int index) const {
  Chunk chunk{.origin = Index(shape_.size()), .count = 1};
  std::size_t rest = index;
  std::size_t stride = 1;
  for (std::size_t axis = shape_.size(); axis-- > 0;) {
    chunk.origin[axis] = rest % pieces(axis) * shape_[axis];
    chunk.first += chunk.origin[axis] * stride;
    chunk.count *= std::min(shape_[axis], extents_[axis] - chunk.origin[axis]);
    rest /= pieces(axis);
    stride *= extents_[axis];
  }
  return chunk;
}

std::uint32_t fletcher32(std::span<const std::byte> bytes) {
  // The half million words of a chunk cannot overflow these.
  std::uint64_t sum = 0;
  std::uint64_t sum_of_sums = 0;
  for (std::size_t index = 0; index < bytes.size(); index += 2) {
    sum += to_integer<unsigned>(bytes[index]) << 8 | to_integer<unsigned>(bytes[index + 1]);
    sum_of_sums += sum;
  }
  // In ones' complement, only nothing at all sums to 0.
  const auto folded = [](std::uint64_t value) { return value == 0 ? 0 : (value - 1) % 0xffff + 1; };
  return static_cast<std::uint32_t>(folded(sum_of_sums) << 16 | folded(sum));
}

}  // namespace cometune::storage
