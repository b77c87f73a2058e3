#include "cometune/solver/comet/response/stretches.hpp"

#include <algorithm>

namespace cometune::response {

std::vector<Stretch> stretches_of(const Source& source, transport::Share share, int threads,
                                  std::int64_t shortest) {
  std::vector<Stretch> batches;
  std::int64_t left = 0;
  for (int batch = 0; batch < batch_count; ++batch) {
    const std::int64_t start = source.first_history(batch);
    const std::int64_t size = source.first_history(batch + 1) - start;
    batches.push_back({batch, start + share.first(size), start + share.end(size)});
    left += share.size(size);
  }

  std::vector<Stretch> stretches;
  for (auto [batch, first, end] : batches) {
    while (first < end) {
      // A thread at half the others' speed still ends this one in time.
      const std::int64_t length = std::min(end - first, std::max(left / (2 * threads), shortest));
      stretches.push_back({batch, first, first + length});
      first += length;
      left -= length;
    }
  }
  return stretches;
}

}  // namespace cometune::response
