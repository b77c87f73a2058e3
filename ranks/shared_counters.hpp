#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "cometune/ranks/communicator.hpp"

namespace cometune::ranks {

/// A counter for each rank of a job, in memory that the ranks of a machine share. All ranks make
/// and reset them together. MPI's shared windows would not do: sites often switch them off, and one
/// that fails on a single rank leaves the others waiting for ever.
class SharedCounters {
 public:
  using Counter = std::atomic<std::int64_t>;

  explicit SharedCounters(Communicator& comm);
  ~SharedCounters();
  SharedCounters(const SharedCounters&) = delete;
  SharedCounters& operator=(const SharedCounters&) = delete;

  /// Sets them to 0, once all ranks are done with them. Empty on a rank that cannot reach those of
  /// its machine's first rank.
  std::span<Counter> reset();

 private:
  Communicator& comm_;
  std::span<Counter> counters_;
};

}  // namespace cometune::ranks
