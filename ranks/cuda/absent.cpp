#include "cometune/base/error.hpp"
#include "cometune/ranks/devices.hpp"

namespace cometune::ranks {

std::string identity_of_gpu(int /*index*/) {
  throw Failure("this build has no GPU code");
}

}  // namespace cometune::ranks
