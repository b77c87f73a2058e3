#include "cometune/base/threads.hpp"

#include <omp.h>

#include <atomic>
#include <exception>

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

int thread_count() {
  return omp_get_max_threads();
}

void set_thread_count(int threads) {
  omp_set_num_threads(threads);
}

}  // namespace cometune
