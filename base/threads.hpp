#pragma once

#include <functional>
#include <future>
#include <utility>

namespace cometune {

int thread_count();

/// Runs task(index, thread) for each index below `count`. The first exception stops further tasks
/// and is thrown again here.
void parallel_for(int count, const std::function<void(int index, int thread)>& task,
                  int threads = thread_count());

/// Runs task(index) for each index below `count`, up to `lanes` at a time. The lanes divide the
/// threads, so a task's own loops stay parallel. Exceptions are as in `parallel_for`.
void side_by_side(int count, const std::function<void(int index)>& task,
                  int lanes = thread_count());

/// For the calling thread.
void set_thread_count(int threads);

/// Sets the calling thread's count for as long as it lives.
class ThreadScope {
 public:
  explicit ThreadScope(int threads) { set_thread_count(threads); }
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;
  ~ThreadScope() { set_thread_count(before_); }

 private:
  int before_ = thread_count();
};

/// Runs `work` on a thread of its own. OpenMP would give a new thread every core, and not only
/// this rank's share of them.
template <class Work>
auto in_background(Work work) {
  return std::async(std::launch::async, [threads = thread_count(), work = std::move(work)] {
    set_thread_count(threads);
    return work();
  });
}

}  // namespace cometune
