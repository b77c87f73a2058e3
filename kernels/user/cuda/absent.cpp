#include "cometune/kernels/user/passes.hpp"

namespace cometune::kernels::user {

std::unique_ptr<Pass> make_source_pass(const KernelFile& /*file*/, const Request& /*request*/,
                                       const Settings& /*settings*/) {
  throw Failure("this build has no CUDA");
}

std::unique_ptr<Pass> make_gpu_map_pass(const Request& /*request*/, const SparseMap& /*map*/) {
  throw Failure("this build has no CUDA");
}

std::unique_ptr<Plan> make_plan_on_gpu(const Request& /*request*/, const PassMaker& /*make_pass*/) {
  throw Failure("this build has no CUDA");
}

}  // namespace cometune::kernels::user
