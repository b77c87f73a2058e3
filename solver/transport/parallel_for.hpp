#pragma once

#include <functional>

namespace cometune::transport {

/// Runs task(index, thread) for each index below `count`, on `thread_count()` threads. The first
/// exception stops further tasks and is thrown again here.
void parallel_for(int count, const std::function<void(int index, int thread)>& task);

int thread_count();

}  // namespace cometune::transport
