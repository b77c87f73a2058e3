#include "cometune/base/error.hpp"
#include "cometune/solver/linalg/vectors.hpp"

namespace cometune::linalg {

std::unique_ptr<Arithmetic> make_gpu_arithmetic(Device& /*device*/,
                                                kernels::Precision /*precision*/) {
  throw Failure("this build has no GPU code");
}

}  // namespace cometune::linalg
