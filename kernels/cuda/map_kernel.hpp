#pragma once

#include <memory>
#include <vector>

#include "cometune/kernels/cuda/group_kernel.hpp"

namespace cometune::kernels::cuda {

/// Applies a sparse map in one launch:  output ← α · map(input) + β · output.
class MapKernel {
 public:
  virtual ~MapKernel() = default;

  virtual void apply(const Operands& operands, cudaStream_t stream) const = 0;
};

/// The kernel writes the ranges that the map's transfers reach and, as β · output, those of `also`.
std::unique_ptr<MapKernel> make_map_kernel(const Request& request, const SparseMap& map,
                                           const std::vector<Range>& also, Workspace& workspace);

/// The parts of the map's output that no transfer reaches.
std::vector<Range> unreached(const SparseMap& map);

}  // namespace cometune::kernels::cuda
