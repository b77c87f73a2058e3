#include "cometune/base/threads.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

namespace cometune {

void parallel_for(int count, const std::function<void(int index, int thread)>& task, int threads) {
  std::atomic<bool> failed = false;
  std::exception_ptr error;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (int index = 0; index < count; ++index) {
    try {
      if (!failed) {
        task(index, omp_get_thread_num());
      }
    } catch (...) {
      if (!failed.exchange(true)) {
        error = std::current_exception();
      }
    }
  }
  if (error) {
    std::rethrow_exception(error);
  }
}

void side_by_side(int count, const std::function<void(int index)>& task, int lanes) {
  lanes = std::clamp(count, 1, lanes);
  const int threads_each = std::max(1, thread_count() / lanes);
  std::atomic<int> next = 0;
  const auto run_lane = [&] {
    const ThreadScope scope(threads_each);
    try {
      for (int index = next++; index < count; index = next++) {
        task(index);
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others(lanes - 1);
  for (std::future<void>& other : others) {
    other = std::async(std::launch::async, run_lane);
  }
  run_lane();
  for (std::future<void>& other : others) {
    other.get();
  }
}

int thread_count() {
  return omp_get_max_threads();
}

void set_thread_count(int threads) {
  omp_set_num_threads(threads);
}

}  // namespace cometune
