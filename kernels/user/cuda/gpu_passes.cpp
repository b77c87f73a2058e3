// The GPU's own plan and maps, as the parts of a user's plan.
#include "cometune/kernels/cuda/gpu_plan.hpp"
#include "cometune/kernels/cuda/map_kernel.hpp"
#include "cometune/kernels/user/passes.hpp"

namespace cometune::kernels::user {
namespace {

class GpuMapPass final : public Pass {
 public:
  GpuMapPass(const Request& request, const SparseMap& map)
      : workspace_(request.device(), Memory::explicit_copies),
        kernel_(cuda::make_map_kernel(request, map, cuda::unreached(map), workspace_)) {}

  void update(const void* /*matrices*/, Stream /*stream*/) override {}

  void apply(const void* input, void* output, Scalars scalars, Stream stream) override {
    kernel_->apply({input, output, scalars.alpha, scalars.beta}, static_cast<cudaStream_t>(stream));
  }

  std::size_t bytes() const override { return workspace_.bytes(); }

 private:
  cuda::Workspace workspace_;
  std::unique_ptr<cuda::MapKernel> kernel_;
};

}  // namespace

std::unique_ptr<Pass> make_gpu_map_pass(const Request& request, const SparseMap& map) {
  return std::make_unique<GpuMapPass>(request, map);
}

std::unique_ptr<Plan> make_plan_on_gpu(const Request& request, const PassMaker& make_pass) {
  return cuda::make_gpu_plan(request, make_pass);
}

}  // namespace cometune::kernels::user
