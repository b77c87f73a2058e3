#include "cometune/base/error.hpp"
#include "cometune/solver/monte_carlo/gpu_stages.hpp"

namespace cometune::monte_carlo {

transport::Stages gpu_stages() {
  throw Failure("this build has no GPU code");
}

}  // namespace cometune::monte_carlo
