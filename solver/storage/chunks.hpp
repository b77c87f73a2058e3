#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// HDF5 checks and copies a dataset's chunks on one thread, which takes several times as long as
// the file system does. With what is here, all threads can share that work.

namespace cometune::storage {

/// How we cut a dataset: whole trailing dimensions, up to about a megabyte of doubles. Each chunk
/// is therefore one run of the dataset's numbers, and perhaps padding.
class Chunks {
 public:
  using Index = std::vector<std::size_t>;

  struct Chunk {
    Index origin;
    std::size_t first = 0;  ///< among the dataset's numbers
    std::size_t count = 0;
  };

  /// No extent may be 0.
  explicit Chunks(Index extents);

  const Index& shape() const { return shape_; }
  std::size_t padded_count() const;
  int size() const;
  Chunk operator[](int index) const;

 private:
  std::size_t pieces(std::size_t axis) const;

  Index extents_;
  Index shape_;
};

/// Fletcher's checksum of big-endian 16-bit words, as HDF5's filter has it. The size is even.
std::uint32_t fletcher32(std::span<const std::byte> bytes);

}  // namespace cometune::storage
