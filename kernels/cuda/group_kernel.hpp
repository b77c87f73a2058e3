#pragma once

#include <cuda_runtime_api.h>

#include <vector>

#include "cometune/kernels/cuda/workspace.hpp"
#include "cometune/kernels/variant.hpp"

namespace cometune::kernels::cuda {

/// These point into the request's schedule, which outlives every kernel.
using Groups = std::vector<const Group*>;

/// What one kernel is asked to prepare for.
struct Assignment {
  const Request& request;
  Direction direction;
  Groups groups;       ///< at least one; all of one round, so their outputs are disjoint
  const void* scales;  ///< Schedule::scales on the device, in the request's precision, or null
  Workspace& workspace;
};

/// For each instance and row segment whose `to` is not `none`:
///
///   output[to ...] ← α · scales · (blocks · input[from ...]) + β · output[to ...]
///
/// The output is not read when β is zero. Both pointers may have only their type's alignment.
struct Operands {
  const void* input = nullptr;
  void* output = nullptr;
  double alpha = 1;
  double beta = 0;
};

/// A kernel that is prepared for some groups. Its constructor takes memory from the workspace;
/// the plan waits for those uploads before it calls anything here.
class GroupKernel {
 public:
  virtual ~GroupKernel() = default;

  /// Packs the matrices or remembers where they are. Always precedes the first `apply`.
  virtual void update(const void* matrices, cudaStream_t stream) = 0;

  virtual void apply(const Operands& operands, cudaStream_t stream) = 0;
};

}  // namespace cometune::kernels::cuda
