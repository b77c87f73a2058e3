#include "cometune/kernels/cuda/tensor/timing.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>

namespace cometune::kernels::cuda::tensor {

double finishing_time(const std::vector<double>& durations, int workers) {
  std::priority_queue free_at(std::greater<>{}, std::vector<double>(std::max(workers, 1), 0.0));
  double last = 0;
  for (const double duration : durations) {
    const double end = free_at.top() + duration;
    free_at.pop();
    free_at.push(end);
    last = std::max(last, end);
  }
  return last;
}

double overlapped(double arithmetic, double traffic) {
  return std::pow(std::pow(arithmetic, 4) + std::pow(traffic, 4), 0.25);
}

bool is_consumer_card(const DeviceInfo& gpu) {
  return gpu.compute_capability % 10 != 0 || gpu.compute_capability >= 120;
}

double clock_hertz(const DeviceInfo& gpu) {
  return gpu.clock_hertz > 0 ? gpu.clock_hertz : 1.5e9;
}

}  // namespace cometune::kernels::cuda::tensor
