#pragma once

#include "cometune/kernels/cuda/baselines/direct_calls.hpp"
#include "cometune/kernels/two_way_plan.hpp"

namespace cometune::kernels::cuda {

struct DirectOptions {
  DirectCall call = DirectCall::gemv;
  std::size_t streams = 1;
  bool as_graph = false;
  Memory memory = Memory::explicit_copies;
};

/// Whether each output of that direction belongs to exactly one product, and each product has
/// terms.
bool has_own_outputs(const Workload& workload, Direction direction);

/// The workload is regular, or has no maps and its own outputs.
std::unique_ptr<Pass> make_direct_pass(const Request& request, Direction direction,
                                       const DirectOptions& options);

}  // namespace cometune::kernels::cuda
