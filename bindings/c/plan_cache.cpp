#include "cometune/bindings/c/plan_cache.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace cometune::bindings {
namespace {

constexpr std::size_t most_plans = 64;
constexpr std::size_t most_bytes = std::size_t{1} << 30;

bool is_same(const cometune_batch& one, const cometune_batch& other) {
  static_assert(std::has_unique_object_representations_v<cometune_batch>);
  return std::memcmp(&one, &other, sizeof one) == 0;
}

}  // namespace

PlanCache::Loan::Loan(PlanCache& cache, const cometune_batch& batch, Stream stream)
    : cache_(cache), stream_(stream) {
  const Queue queue = queue_of(*cache.environment_.device(), stream);
  {
    const std::lock_guard lock(cache.mutex_);
    const auto found = std::ranges::find_if(cache.entries_, [&](const Entry& entry) {
      return entry.queue == queue && is_same(entry.batch, batch);
    });
    if (found != cache.entries_.end()) {
      own_.splice(own_.begin(), cache.entries_, found);
      return;
    }
  }
  Entry& entry = own_.emplace_back(Entry{batch, queue});
  if (queue.capture != 0) {
    entry.graph = token_of_graph(stream);
  } else {
    // Freeing waits for the whole device, which a capture does not allow.
    cache.shrink_to(most_plans - 1, most_bytes);
  }
  entry.plan = std::make_unique<cometune_plan>(cache.environment_, batch);
}

PlanCache::Loan::~Loan() {
  const std::lock_guard lock(cache_.mutex_);
  cache_.entries_.splice(cache_.entries_.begin(), own_);
}

void PlanCache::Loan::multiply(const void* a, const void* x, void* y,
                               kernels::Scalars scalars) const {
  kernels::Plan& plan = *own_.front().plan->plan;
  plan.update_matrices(a, stream_);
  plan.apply(x, y, scalars, stream_);
}

void* PlanCache::Loan::scratch(int purpose, std::size_t bytes) {
  Entry& entry = own_.front();
  if (!entry.scratch.contains(purpose)) {
    entry.scratch.emplace(purpose, entry.plan->device->allocate(bytes));
    entry.scratch_bytes += bytes;
  }
  return entry.scratch.at(purpose).get();
}

void PlanCache::shrink_to(std::size_t plans, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  std::size_t seen = 0;
  std::size_t held = 0;
  entries_.remove_if([&](const Entry& entry) {
    if (entry.queue.capture != 0) {
      return entry.graph.expired();
    }
    held += entry.plan->plan->bytes() + entry.scratch_bytes;
    return ++seen > plans || held > bytes;
  });
}

}  // namespace cometune::bindings
