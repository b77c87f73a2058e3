#include "cometune/kernels/cpu/staged_plan.hpp"

#include <optional>
#include <utility>

#include "cometune/base/cpu_device.hpp"
#include "cometune/kernels/cpu/map_pass.hpp"
#include "cometune/kernels/two_way_plan.hpp"

namespace cometune::kernels::cpu {
namespace {

class StagedPass final : public Pass {
 public:
  StagedPass(const Schedule& schedule, Precision precision, int threads,
             std::unique_ptr<ProductStage> products)
      : precision_(precision), products_(std::move(products)) {
    if (schedule.before) {
      before_.emplace(*schedule.before, threads);
      input_ = allocate(schedule.before->output_size);
    }
    if (schedule.after) {
      after_.emplace(*schedule.after, threads);
      output_ = allocate(schedule.after->input_size);
    }
  }

  void update(const void* matrices, Stream /*stream*/) override {
    products_->update_matrices(matrices);
  }

  void apply(const void* x, void* y, Scalars scalars, Stream /*stream*/) override {
    if (before_) {
      run_map(*before_, x, input_.get(), {});
      x = input_.get();
    }
    if (after_) {
      products_->apply(x, output_.get(), {});
      run_map(*after_, output_.get(), y, scalars);
    } else {
      products_->apply(x, y, scalars);
    }
  }

  std::size_t bytes() const override { return buffer_bytes_ + products_->bytes(); }

 private:
  Buffer allocate(std::int64_t numbers) {
    const std::size_t bytes = numbers * bytes_per_number(precision_);
    buffer_bytes_ += bytes;
    return allocate_on_host(bytes);
  }

  void run_map(const MapPass& pass, const void* x, void* y, Scalars scalars) const {
    if (precision_ == Precision::float64) {
      pass.apply(static_cast<const double*>(x), static_cast<double*>(y), scalars);
    } else {
      pass.apply(static_cast<const float*>(x), static_cast<float*>(y), scalars);
    }
  }

  Precision precision_;
  std::unique_ptr<ProductStage> products_;
  std::optional<MapPass> before_;
  std::optional<MapPass> after_;
  Buffer input_{nullptr, nullptr};  ///< of the products, as is the output
  Buffer output_{nullptr, nullptr};
  std::size_t buffer_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Plan> make_staged_plan(const Request& request, Fuse fuse, int threads,
                                       StageMaker make_stage) {
  return make_two_way_plan(request, [fuse, threads, make = std::move(make_stage)](
                                        const Request& kept, Direction direction) {
    return std::make_unique<StagedPass>(kept.schedule(direction, fuse), kept.precision(), threads,
                                        make(kept, direction));
  });
}

}  // namespace cometune::kernels::cpu
