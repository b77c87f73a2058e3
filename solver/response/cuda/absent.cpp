#include "cometune/kernels/error.hpp"
#include "cometune/solver/response/sampler.hpp"

namespace cometune::response {

std::unique_ptr<Sampler> make_gpu_sampler(const SamplingTask& /*task*/,
                                          kernels::Device& /*device*/) {
  throw Failure("this build has no GPU code");
}

}  // namespace cometune::response
