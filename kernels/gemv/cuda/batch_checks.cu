#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/gemv/batch_checks.hpp"

namespace cometune::kernels::batch_checks {
namespace {

template <class Kind>
__global__ void run_items(Kind step, std::int64_t items) {
  const int slot = blockIdx.x * blockDim.x + threadIdx.x;
  for (std::int64_t item = slot; item < items; item += gpu_slots) {
    step(item, slot);
  }
}

}  // namespace

void run_on_gpu(const Step& step) {
  constexpr int threads = 128;
  std::visit([](auto kind) { run_items<<<gpu_slots / threads, threads>>>(kind, kind.items()); },
             step);
  check_launch("a check of a batch");
}

}  // namespace cometune::kernels::batch_checks
