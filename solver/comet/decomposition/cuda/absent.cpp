#include "cometune/base/error.hpp"
#include "cometune/solver/comet/decomposition/exchange.hpp"

namespace cometune::comet {

std::unique_ptr<Exchange> make_nccl_exchange(const DeviceInfo& /*gpu*/,
                                             ranks::Communicator& /*comm*/) {
  throw Failure(why_no_nccl());
}

std::string why_no_nccl() {
  return "this build has no GPU code";
}

}  // namespace cometune::comet
