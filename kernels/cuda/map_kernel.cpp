#include "cometune/kernels/cuda/map_kernel.hpp"

#include "cometune/kernels/cuda/bundled_map.hpp"
#include "cometune/kernels/cuda/staged_map.hpp"
#include "cometune/kernels/ranges.hpp"

namespace cometune::kernels::cuda {

std::unique_ptr<MapKernel> make_map_kernel(const Request& request, const SparseMap& map,
                                           const std::vector<Range>& also, Workspace& workspace) {
  if (StagedMap::suits(map, request)) {
    return std::make_unique<StagedMap>(map, also, request.precision(), workspace);
  }
  return std::make_unique<BundledMap>(map, also, request.precision(), workspace);
}

std::vector<Range> unreached(const SparseMap& map) {
  std::vector<Range> reached;
  reached.reserve(map.transfers.size());
  for (const Transfer& transfer : map.transfers) {
    reached.push_back({transfer.to, map.patterns[transfer.pattern].rows});
  }
  return gaps_between(std::move(reached), map.output_size);
}

}  // namespace cometune::kernels::cuda
