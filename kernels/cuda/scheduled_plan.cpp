#include "cometune/kernels/cuda/scheduled_plan.hpp"

#include <optional>

#include "cometune/base/cuda/check.hpp"
#include "cometune/base/error.hpp"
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

/// One direction of a plan.
class Pass {
 public:
  Pass(const Request& request, Direction direction, Memory memory, Fuse fuse,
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
    // The uploads are ordered only with the default stream, and the caller may use another.
    check(cudaStreamSynchronize(nullptr), "preparing a plan");
  }

  void update(const void* matrices, cudaStream_t stream) {
    for (RoundRunner& round : rounds_) {
      round.update(matrices, stream);
    }
  }

  void apply(const void* x, void* y, Scalars scalars, cudaStream_t stream) {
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

  std::size_t bytes() const { return workspace_.bytes(); }

 private:
  Workspace workspace_;
  void* input_ = nullptr;
  void* output_ = nullptr;
  std::unique_ptr<MapKernel> before_;
  std::unique_ptr<MapKernel> skipped_;
  std::unique_ptr<MapKernel> after_;
  std::vector<RoundRunner> rounds_;
};

class ScheduledPlan final : public Plan {
 public:
  ScheduledPlan(const Request& request, Memory memory, Fuse fuse, KernelMaker make_kernels)
      : request_(request), memory_(memory), fuse_(fuse), make_kernels_(std::move(make_kernels)) {
    select_gpu();
    forward_.emplace(request_, Direction::forward, memory_, fuse_, make_kernels_);
  }

  void update_matrices(const void* matrices, Stream stream) override {
    select_gpu();
    matrices_ = matrices;
    transposed_is_current_ = false;
    forward_->update(matrices, static_cast<cudaStream_t>(stream));
  }

  void apply(const void* x, void* y, Scalars scalars, Stream stream) override {
    require_matrices();
    select_gpu();
    forward_->apply(x, y, scalars, static_cast<cudaStream_t>(stream));
  }

  void apply_transposed(const void* y, void* x, Scalars scalars, Stream stream) override {
    require_matrices();
    prepare_transposed();
    if (!transposed_is_current_) {
      transposed_->update(*matrices_, static_cast<cudaStream_t>(stream));
      transposed_is_current_ = true;
    }
    transposed_->apply(y, x, scalars, static_cast<cudaStream_t>(stream));
  }

  void prepare_transposed() override {
    select_gpu();
    if (!transposed_) {
      transposed_.emplace(request_, Direction::transposed, memory_, fuse_, make_kernels_);
    }
  }

  std::size_t bytes() const override {
    return forward_->bytes() + (transposed_ ? transposed_->bytes() : 0);
  }

 private:
  void select_gpu() const {
    check(cudaSetDevice(request_.device().info().index), "selecting the GPU");
  }

  void require_matrices() const {
    if (!matrices_) {
      throw InputError("the plan has no matrices yet: call update_matrices before applying it");
    }
  }

  Request request_;
  Memory memory_;
  Fuse fuse_;
  KernelMaker make_kernels_;
  std::optional<const void*> matrices_;
  std::optional<Pass> forward_;
  std::optional<Pass> transposed_;
  bool transposed_is_current_ = false;
};

}  // namespace

std::unique_ptr<Plan> make_scheduled_plan(const Request& request, Memory memory, Fuse fuse,
                                          KernelMaker make_kernels) {
  return std::make_unique<ScheduledPlan>(request, memory, fuse, std::move(make_kernels));
}

}  // namespace cometune::kernels::cuda
