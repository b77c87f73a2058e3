#include "cometune/tuning/worker/unbound_thread.hpp"

#include <omp.h>

#include <vector>

namespace cometune::tuning {

UnboundThread::UnboundThread() {
  sched_getaffinity(0, sizeof before_, &before_);
  cpu_set_t all = before_;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> processors(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, processors.data());
    for (const int processor : processors) {
      CPU_SET(processor, &all);
    }
  }
  sched_setaffinity(0, sizeof all, &all);
}

UnboundThread::~UnboundThread() {
  sched_setaffinity(0, sizeof before_, &before_);
}

}  // namespace cometune::tuning
