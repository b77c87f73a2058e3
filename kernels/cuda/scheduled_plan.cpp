#include "cometune/kernels/cuda/scheduled_plan.hpp"

#include "cometune/kernels/cuda/gpu_plan.hpp"
#include "cometune/kernels/cuda/map_kernel.hpp"
#include "cometune/kernels/cuda/side_streams.hpp"

namespace cometune::kernels::cuda {
namespace {

/// The kernels of one round: the first runs on the caller's stream, the others beside it.
class RoundRunner {
 public:
  explicit RoundRunner(GroupKernels kernels)
      : kernels_(std::move(kernels)), sides_(kernels_.empty() ? 0 : kernels_.size() - 1) {}

  void update(const void* matrices, cudaStream_t stream) {
    for (const auto& kernel : kernels_) {
      kernel->update(matrices, stream);
    }
  }

  void apply(const Operands& operands, cudaStream_t stream) {
    sides_.fork(stream);
    for (std::size_t index = 0; index < kernels_.size(); ++index) {
      kernels_[index]->apply(operands, index == 0 ? stream : sides_[index - 1]);
    }
    sides_.join(stream);
  }

 private:
  GroupKernels kernels_;
  SideStreams sides_;
};

class ScheduledPass final : public Pass {
 public:
  ScheduledPass(const Request& request, Direction direction, Memory memory, Fuse fuse,
                const KernelMaker& make_kernels)
      : workspace_(request.device(), memory) {
    const Schedule& schedule = request.schedule(direction, fuse);
    const Precision precision = request.precision();
    // What nothing ever writes in the two inner vectors keeps the zeros given here.
    if (schedule.before) {
      input_ = workspace_.zeros(schedule.before->output_size, precision);
      before_ = make_map_kernel(request, *schedule.before, {}, workspace_);
    }
    if (schedule.after) {
      output_ = workspace_.zeros(schedule.after->input_size, precision);
      after_ = make_map_kernel(request, *schedule.after, unreached(*schedule.after), workspace_);
    }
    if (!schedule.after || schedule.rounds.size() > 1) {
      skipped_ = make_map_kernel(request, {}, schedule.skipped, workspace_);
    }
    const void* scales = workspace_.copy_of(schedule.scales, precision);
    for (const Round& round : schedule.rounds) {
      Groups groups;
      for (const Group& group : round) {
        groups.push_back(&group);
      }
      rounds_.emplace_back(make_kernels({request, direction, groups, scales, workspace_}));
    }
  }

  void update(const void* matrices, Stream stream) override {
    for (RoundRunner& round : rounds_) {
      round.update(matrices, static_cast<cudaStream_t>(stream));
    }
  }

  void apply(const void* x, void* y, Scalars scalars, Stream queue) override {
    const auto stream = static_cast<cudaStream_t>(queue);
    Operands operands{x, y, scalars.alpha, scalars.beta};
    if (before_) {
      before_->apply({x, input_}, stream);
      operands.input = input_;
    }
    if (after_) {
      operands = {operands.input, output_};
    }
    if (skipped_ && operands.beta != 1) {
      skipped_->apply(operands, stream);
    }
    for (RoundRunner& round : rounds_) {
      round.apply(operands, stream);
      operands.beta = 1;
    }
    if (after_) {
      after_->apply({output_, y, scalars.alpha, scalars.beta}, stream);
    }
  }

  std::size_t bytes() const override { return workspace_.bytes(); }

 private:
  Workspace workspace_;
  void* input_ = nullptr;
  void* output_ = nullptr;
  std::unique_ptr<MapKernel> before_;
  std::unique_ptr<MapKernel> skipped_;
  std::unique_ptr<MapKernel> after_;
  std::vector<RoundRunner> rounds_;
};

}  // namespace

std::unique_ptr<Plan> make_scheduled_plan(const Request& request, Memory memory, Fuse fuse,
                                          KernelMaker make_kernels) {
  return make_gpu_plan(request, [memory, fuse, make = std::move(make_kernels)](
                                    const Request& kept, Direction direction) {
    return std::make_unique<ScheduledPass>(kept, direction, memory, fuse, make);
  });
}

}  // namespace cometune::kernels::cuda
