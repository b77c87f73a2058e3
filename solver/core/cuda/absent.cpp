#include "cometune/kernels/error.hpp"
#include "cometune/solver/core/vectors.hpp"

namespace cometune::core {

std::unique_ptr<Arithmetic> make_gpu_arithmetic(kernels::Device& /*device*/,
                                                kernels::Precision /*precision*/) {
  throw Failure("this build has no GPU code");
}

}  // namespace cometune::core
