#include "cometune/kernels/error.hpp"
#include "cometune/solver/core/parts/exchange.hpp"

namespace cometune::core {

std::unique_ptr<Exchange> make_nccl_exchange(const kernels::DeviceInfo& /*gpu*/,
                                             ranks::Team& /*team*/) {
  throw Failure(why_no_nccl());
}

std::string why_no_nccl() {
  return "this build has no GPU code";
}

}  // namespace cometune::core
