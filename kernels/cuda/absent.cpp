#include "cometune/kernels/cuda/variants.hpp"

namespace cometune::kernels::cuda {

std::vector<const Variant*> variants() {
  return {};
}

}  // namespace cometune::kernels::cuda
