#include "cometune/ranks/shared_counters.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <random>

namespace cometune::ranks {
namespace {

using Counter = SharedCounters::Counter;
static_assert(Counter::is_always_lock_free, "a lock would belong to one process");

/// Empty if that fails.
std::span<Counter> map_counters(const std::string& name, int flags, int count) {
  const int file = shm_open(name.c_str(), O_RDWR | flags, 0600);
  if (file < 0) {
    return {};
  }
  const std::size_t bytes = count * sizeof(Counter);
  void* memory = MAP_FAILED;
  // On a full disk this fails, where a later store would kill the process.
  if (posix_fallocate(file, 0, static_cast<off_t>(bytes)) == 0) {
    memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  }
  close(file);
  if (memory == MAP_FAILED) {
    return {};
  }
  return {static_cast<Counter*>(memory), static_cast<std::size_t>(count)};
}

}  // namespace

SharedCounters::SharedCounters(Communicator& comm) : comm_(comm) {
  const int first = comm.machine().front();
  std::string name;
  if (comm.rank() == first) {
    std::random_device random;
    name = fmt::format("/cometune-{:08x}{:08x}", random(), random());
    counters_ = map_counters(name, O_CREAT | O_EXCL, comm.size());
  }
  const std::string offered = comm.gather(counters_.empty() ? "" : name)[first];
  if (comm.rank() != first && !offered.empty()) {
    counters_ = map_counters(offered, 0, comm.size());
  }
  // Without its name the memory ends with the job, however that ends.
  comm.barrier();
  if (comm.rank() == first) {
    shm_unlink(name.c_str());
  }
}

SharedCounters::~SharedCounters() {
  if (!counters_.empty()) {
    munmap(counters_.data(), counters_.size_bytes());
  }
}

std::span<Counter> SharedCounters::reset() {
  comm_.barrier();
  if (comm_.rank() == comm_.machine().front()) {
    for (Counter& counter : counters_) {
      counter = 0;
    }
  }
  comm_.barrier();
  return counters_;
}

}  // namespace cometune::ranks
