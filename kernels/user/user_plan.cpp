#include "cometune/kernels/user/user_plan.hpp"

#include <algorithm>

#include "cometune/kernels/cpu/map_pass.hpp"
#include "cometune/kernels/user/batching.hpp"
#include "cometune/kernels/user/passes.hpp"

namespace cometune::kernels::user {
namespace {

bool is_on_gpu(const Request& request) {
  return request.device().info().kind == DeviceKind::cuda;
}

class CpuMapPass final : public Pass {
 public:
  CpuMapPass(const Request& request, SparseMap map)
      : precision_(request.precision()),
        map_(std::move(map)),
        pass_(map_, request.device().info().units) {}

  void update(const void* /*matrices*/, Stream /*stream*/) override {}

  void apply(const void* input, void* output, Scalars scalars, Stream /*stream*/) override {
    if (precision_ == Precision::float64) {
      pass_.apply(static_cast<const double*>(input), static_cast<double*>(output), scalars);
    } else {
      pass_.apply(static_cast<const float*>(input), static_cast<float*>(output), scalars);
    }
  }

 private:
  Precision precision_;
  SparseMap map_;
  cpu::MapPass pass_;
};

/// The user's kernel among its maps. Each step reads what the one before it wrote.
class ChainedPass final : public Pass {
 public:
  ChainedPass(const Request& request, std::unique_ptr<Pass> kernel) : request_(request) {
    Surroundings maps = surroundings_of(request);
    for (SparseMap& map : maps.before) {
      add_buffer(map.output_size);
      add_map(std::move(map));
    }
    steps_.push_back(std::move(kernel));
    for (SparseMap& map : maps.after) {
      add_buffer(map.input_size);
      add_map(std::move(map));
    }
  }

  void update(const void* matrices, Stream stream) override {
    for (const auto& step : steps_) {
      step->update(matrices, stream);
    }
  }

  void apply(const void* input, void* output, Scalars scalars, Stream stream) override {
    for (std::size_t index = 0; index < buffers_.size(); ++index) {
      steps_[index]->apply(input, buffers_[index].get(), {}, stream);
      input = buffers_[index].get();
    }
    steps_.back()->apply(input, output, scalars, stream);
  }

  std::size_t bytes() const override {
    std::size_t total = buffer_bytes_;
    for (const auto& step : steps_) {
      total += step->bytes();
    }
    return total;
  }

 private:
  /// It starts as NaN, so that a kernel which reads or skips its output always fails its check.
  void add_buffer(std::int64_t numbers) {
    const std::size_t bytes = std::max<std::int64_t>(numbers, 1) * request_.vector_number_bytes();
    buffers_.push_back(request_.device().allocate(bytes));
    request_.device().fill(buffers_.back().get(), 0xff, bytes);
    buffer_bytes_ += bytes;
  }

  void add_map(SparseMap map) {
    steps_.push_back(is_on_gpu(request_) ? make_gpu_map_pass(request_, map)
                                         : std::make_unique<CpuMapPass>(request_, std::move(map)));
  }

  const Request& request_;
  std::vector<std::unique_ptr<Pass>> steps_;
  std::vector<Buffer> buffers_;  ///< between the steps
  std::size_t buffer_bytes_ = 0;
};

class DefaultPass final : public Pass {
 public:
  explicit DefaultPass(const Request& request)
      : plan_(make_plan(request, default_candidate(request))) {}

  void update(const void* matrices, Stream stream) override {
    plan_->update_matrices(matrices, stream);
  }

  void apply(const void* input, void* output, Scalars scalars, Stream stream) override {
    plan_->apply(input, output, scalars, stream);
  }

  std::size_t bytes() const override { return plan_->bytes(); }

 private:
  std::unique_ptr<Plan> plan_;
};

}  // namespace

std::unique_ptr<Plan> make_user_plan(std::shared_ptr<const KernelFile> file, const Request& request,
                                     const Settings& settings) {
  const PassMaker make_pass = [file = std::move(file), settings](
                                  const Request& kept,
                                  Direction direction) -> std::unique_ptr<Pass> {
    if (direction != kept.direction()) {
      return std::make_unique<DefaultPass>(kept.transposed());
    }
    const auto make = file->form == Form::cuda_source ? make_source_pass : make_shared_object_pass;
    return std::make_unique<ChainedPass>(kept, make(*file, kept, settings));
  };
  return is_on_gpu(request) ? make_plan_on_gpu(request, make_pass)
                            : make_two_way_plan(request, make_pass);
}

}  // namespace cometune::kernels::user
