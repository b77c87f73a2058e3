#pragma once

#include <cstdint>
#include <vector>

#include "cometune/solver/comet/response/source.hpp"
#include "cometune/solver/transport/share.hpp"

namespace cometune::response {

/// Histories of one batch that follow one another.
struct Stretch {
  int batch = 0;
  std::int64_t first = 0;
  std::int64_t end = 0;
};

/// Cuts a share of each batch into stretches, for threads that take the next whenever they are
/// free. They shrink towards the end, so that threads of unequal speed finish together, but only
/// the end of a batch makes one shorter than `shortest`.
std::vector<Stretch> stretches_of(const Source& source, transport::Share share, int threads,
                                  std::int64_t shortest);

}  // namespace cometune::response
