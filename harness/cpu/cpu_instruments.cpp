#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "cometune/base/stopwatch.hpp"
#include "cometune/harness/cpu/loops.hpp"
#include "cometune/harness/instruments.hpp"
#include "cometune/harness/statistics.hpp"

namespace cometune::harness {
namespace {

using kernels::Precision;

double time_yardstick() {
  std::vector<double> times;
  for (int run = 0; run < 5; ++run) {
    const Stopwatch stopwatch;
    cpu::run_yardstick();
    times.push_back(stopwatch.seconds());
  }
  return median(times);
}

/// Passes a count round the threads. They give up soon, since one that has lost its core would
/// hold up the others for a whole time slice at each turn.
double time_handover(int threads) {
  constexpr int laps = 100;
  constexpr double longest_seconds = 1e-3;
  alignas(128) std::atomic<int> count = 0;
  double seconds = 0;
#pragma omp parallel num_threads(threads) reduction(max : seconds)
  {
    const int team = omp_get_num_threads();
#pragma omp barrier
    const Stopwatch stopwatch;
    int turn = omp_get_thread_num();
    for (int look = 1; turn < laps * team; ++look) {
      if (count == turn) {
        count = turn + 1;
        turn += team;
      } else if (look % 4096 == 0 && stopwatch.seconds() > longest_seconds) {
        break;
      }
    }
    seconds = stopwatch.seconds();
  }
  return seconds / std::max(count.load(), 1);
}

class CpuInstruments final : public Instruments {
 public:
  explicit CpuInstruments(Device& device) : device_(device), threads_(device.info().units) {}

  double time(const std::function<void()>& work) override {
    const Stopwatch stopwatch;
    work();
    return stopwatch.seconds();
  }

  void flush_cache() override { read_scratch(); }

  Ceilings measure_ceilings() override {
    const auto best_rate = [&](const std::function<double()>& work) {
      double best = 0;
      for (int run = 0; run < 5; ++run) {
        const Stopwatch stopwatch;
        const double amount = work();
        best = std::max(best, amount / stopwatch.seconds());
      }
      return best;
    };
    const auto burn = [&](Precision precision) {
      double flops = 0;
#pragma omp parallel num_threads(threads_) reduction(+ : flops)
      flops += cpu::burn_flops(precision, 1 << 20);
      return flops;
    };
    const Ceilings ceilings{
        .copy_bytes_per_second = best_rate([&] { return copy_scratch(); }),
        .read_bytes_per_second = best_rate([&] { return read_scratch(); }),
        .fp32_flops_per_second = best_rate([&] { return burn(Precision::float32); }),
        .fp64_flops_per_second = best_rate([&] { return burn(Precision::float64); })};
    scratch_.reset();
    return ceilings;
  }

  /// A CPU does not tell its clock, nor what another guest runs on the same core. Both show in the
  /// time of a fixed loop.
  Readings read_sensors() override {
    double slowest = 0;
    double quickest = unlimited;
#pragma omp parallel num_threads(threads_) reduction(max : slowest) reduction(min : quickest)
    {
      slowest = time_yardstick();
      quickest = slowest;
    }
    return {.yardstick_seconds = slowest,
            .quickest_yardstick_seconds = quickest,
            .handover_seconds = threads_ > 1 ? time_handover(threads_) : not_measured};
  }

  double measure_energy(const std::function<void()>& /*work*/) override { return not_measured; }

 private:
  /// Runs `work(words, count)` on each thread's own share of a buffer far larger than the cache,
  /// and returns the buffer's size in bytes.
  template <class Work>
  double over_scratch(Work work) {
    if (!scratch_) {
      const std::size_t wanted = std::max(4 * device_.info().cache_bytes, std::size_t{1} << 28);
      const std::size_t bytes = std::min({wanted, device_.free_bytes() / 4, std::size_t{1} << 32});
      // Streams that lie a power of two apart would fight over the same cache sets.
      share_ = bytes / threads_ / 4096 * 512 - 256;
      scratch_ = device_.allocate(share_ * threads_ * sizeof(std::uint64_t));
      over_shares([](std::uint64_t* words, std::size_t count) { std::fill_n(words, count, 1); });
    }
    over_shares(work);
    return static_cast<double>(share_) * threads_ * sizeof(std::uint64_t);
  }

  template <class Work>
  void over_shares(Work work) {
#pragma omp parallel for num_threads(threads_) schedule(static)
    for (int thread = 0; thread < threads_; ++thread) {
      work(static_cast<std::uint64_t*>(scratch_.get()) + thread * share_, share_);
    }
  }

  double read_scratch() {
    return over_scratch(
        [](std::uint64_t* words, std::size_t count) { words[0] = cpu::read_memory(words, count); });
  }

  double copy_scratch() {
    return over_scratch([](std::uint64_t* words, std::size_t count) {
      std::memcpy(words + count / 2, words, count / 2 * sizeof(std::uint64_t));
    });
  }

  Device& device_;
  int threads_;
  Buffer scratch_{nullptr, nullptr};
  std::size_t share_ = 0;  ///< words for each thread
};

}  // namespace

std::unique_ptr<Instruments> make_cpu_instruments(Device& device) {
  return std::make_unique<CpuInstruments>(device);
}

}  // namespace cometune::harness
