#include "cometune/base/large_vector.hpp"

#include <sys/mman.h>

#include <memory>

#include "cometune/base/threads.hpp"

namespace cometune {

void populate(void* data, std::size_t bytes) {
  constexpr std::size_t piece = 2 << 20;
  if (bytes < 4 * piece || std::align(piece, piece, data, bytes) == nullptr) {
    return;
  }
  parallel_for(static_cast<int>(bytes / piece), [&](int index, int /*thread*/) {
    madvise(static_cast<std::byte*>(data) + index * piece, piece, MADV_POPULATE_WRITE);
  });
}

}  // namespace cometune
