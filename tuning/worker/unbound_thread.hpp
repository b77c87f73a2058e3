#pragma once

#include <sched.h>

namespace cometune::tuning {

/// With OMP_PROC_BIND or OMP_PLACES, OpenMP binds the first thread to one place, and a process that
/// it starts would have only that one. While this lives, the thread may run in all the places.
class UnboundThread {
 public:
  UnboundThread();
  UnboundThread(const UnboundThread&) = delete;
  UnboundThread& operator=(const UnboundThread&) = delete;
  ~UnboundThread();

 private:
  cpu_set_t before_{};
};

}  // namespace cometune::tuning
