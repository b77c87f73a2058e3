// The registry of GPU variants.
#include "cometune/kernels/cuda/backend.hpp"

namespace cometune::kernels::cuda {

std::vector<const Variant*> variants() {
  return {};
}

}  // namespace cometune::kernels::cuda
