#include "cometune/kernels/error.hpp"
#include "cometune/solver/reference/gpu_stages.hpp"

namespace cometune::reference {

transport::Stages gpu_stages() {
  throw Failure("this build has no GPU code");
}

}  // namespace cometune::reference
