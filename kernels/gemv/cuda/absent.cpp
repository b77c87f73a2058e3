#include "cometune/base/error.hpp"
#include "cometune/kernels/gemv/batch_checks.hpp"
#include "cometune/kernels/gemv/checker.hpp"

namespace cometune::kernels {

std::unique_ptr<Checker> make_gpu_checker(Device& /*device*/) {
  throw Failure("this build has no CUDA");
}

void batch_checks::run_on_gpu(const Step& /*step*/) {
  throw Failure("this build has no CUDA");
}

}  // namespace cometune::kernels
