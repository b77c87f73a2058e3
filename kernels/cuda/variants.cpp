// The registry of GPU variants.
#include "cometune/kernels/cuda/backend.hpp"
#include "cometune/kernels/cuda/streaming.hpp"

namespace cometune::kernels::cuda {

std::vector<const Variant*> variants() {
  return {
      &streaming_variant(),
  };
}

}  // namespace cometune::kernels::cuda
