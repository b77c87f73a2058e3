#include "cometune/base/error.hpp"
#include "cometune/solver/comet/response/sampler.hpp"

namespace cometune::response {

std::unique_ptr<Sampler> make_gpu_sampler(const SamplingTask& /*task*/, Device& /*device*/,
                                          int /*lanes*/) {
  throw Failure("this build has no GPU code");
}

}  // namespace cometune::response
