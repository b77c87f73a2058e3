#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "cometune/bindings/c/gpu.hpp"
#include "cometune/bindings/c/plan.hpp"

namespace cometune::bindings {

/// The plans of one-call products. A plan has scratch memory, so each queue gets one of its own,
/// and a plan that a graph has captured stays for as long as that graph does. Of the others, the
/// least recently used go first. Its users hold a DeviceScope.
class PlanCache {
  struct Entry {
    cometune_batch batch;
    Queue queue;
    std::weak_ptr<void> graph;
    std::unique_ptr<cometune_plan> plan;
    std::map<int, Buffer> scratch;
    std::size_t scratch_bytes = 0;
  };

 public:
  explicit PlanCache(Environment& environment) : environment_(environment) {}

  /// A plan that has left the cache for one call, so that no other thread can use it meanwhile.
  class Loan {
   public:
    Loan(PlanCache& cache, const cometune_batch& batch, Stream stream);
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan();

    void multiply(const void* a, const void* x, void* y, kernels::Scalars scalars) const;

    /// Device memory that stays with the plan. For one batch, each purpose must have one size.
    void* scratch(int purpose, std::size_t bytes);

   private:
    PlanCache& cache_;
    Stream stream_;
    std::list<Entry> own_;  ///< of one entry
  };

  void forget() { shrink_to(0, 0); }

 private:
  void shrink_to(std::size_t plans, std::size_t bytes);

  Environment& environment_;
  std::mutex mutex_;
  std::list<Entry> entries_;  ///< the most recently used first
};

}  // namespace cometune::bindings
