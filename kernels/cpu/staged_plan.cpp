#include "cometune/kernels/cpu/staged_plan.hpp"

#include <array>
#include <optional>

#include "cometune/base/cpu_device.hpp"
#include "cometune/base/error.hpp"
#include "cometune/kernels/cpu/map_pass.hpp"

namespace cometune::kernels::cpu {
namespace {

class StagedPlan final : public Plan {
 public:
  StagedPlan(Request request, Fuse fuse, int threads, StageMaker make_stage)
      : request_(std::move(request)),
        fuse_(fuse),
        threads_(threads),
        make_stage_(std::move(make_stage)) {
    prepare(request_.direction());
  }

  void update_matrices(const void* matrices, Stream /*stream*/) override {
    matrices_ = matrices;
    has_matrices_ = true;
    for (Pipeline& pipeline : pipelines_) {
      pipeline.current = false;
    }
    Pipeline& main = prepare(request_.direction());
    main.products->update_matrices(matrices);
    main.current = true;
  }

  void apply(const void* x, void* y, Scalars scalars, Stream /*stream*/) override {
    run(Direction::forward, x, y, scalars);
  }

  void apply_transposed(const void* y, void* x, Scalars scalars, Stream /*stream*/) override {
    run(Direction::transposed, y, x, scalars);
  }

  std::size_t bytes() const override {
    std::size_t total = buffer_bytes_;
    for (const Pipeline& pipeline : pipelines_) {
      total += pipeline.products ? pipeline.products->bytes() : 0;
    }
    return total;
  }

 private:
  struct Pipeline {
    std::optional<MapPass> before;
    std::unique_ptr<ProductStage> products;
    std::optional<MapPass> after;
    void* input = nullptr;
    void* output = nullptr;
    bool current = false;  ///< whether `products` has seen the newest matrices
  };

  /// The two directions share the vectors on the x side (0) and the y side (1) of the products.
  void* vector_on_side(int side, std::int64_t size) {
    if (!vectors_[side]) {
      const std::size_t bytes = size * bytes_per_number(request_.precision());
      vectors_[side] = allocate_on_host(bytes);
      buffer_bytes_ += bytes;
    }
    return vectors_[side]->get();
  }

  Pipeline& prepare(Direction direction) {
    const int index = direction == Direction::forward ? 0 : 1;
    Pipeline& pipeline = pipelines_[index];
    if (!pipeline.products) {
      const Schedule& schedule = request_.schedule(direction, fuse_);
      if (schedule.before) {
        pipeline.before.emplace(*schedule.before, threads_);
        pipeline.input = vector_on_side(index, schedule.before->output_size);
      }
      if (schedule.after) {
        pipeline.after.emplace(*schedule.after, threads_);
        pipeline.output = vector_on_side(1 - index, schedule.after->input_size);
      }
      pipeline.products = make_stage_(request_, direction);
    }
    return pipeline;
  }

  void run_map(const MapPass& pass, const void* x, void* y, Scalars scalars) const {
    if (request_.precision() == Precision::float64) {
      pass.apply(static_cast<const double*>(x), static_cast<double*>(y), scalars);
    } else {
      pass.apply(static_cast<const float*>(x), static_cast<float*>(y), scalars);
    }
  }

  void run(Direction direction, const void* x, void* y, Scalars scalars) {
    if (!has_matrices_) {
      throw InputError("the plan has no matrices yet; call update_matrices before applying it");
    }
    Pipeline& pipeline = prepare(direction);
    if (!pipeline.current) {
      pipeline.products->update_matrices(matrices_);
      pipeline.current = true;
    }
    if (pipeline.before) {
      run_map(*pipeline.before, x, pipeline.input, {});
      x = pipeline.input;
    }
    if (pipeline.after) {
      pipeline.products->apply(x, pipeline.output, {});
      run_map(*pipeline.after, pipeline.output, y, scalars);
    } else {
      pipeline.products->apply(x, y, scalars);
    }
  }

  Request request_;
  Fuse fuse_;
  int threads_;
  StageMaker make_stage_;
  std::array<Pipeline, 2> pipelines_;
  std::array<std::optional<Buffer>, 2> vectors_;
  std::size_t buffer_bytes_ = 0;
  const void* matrices_ = nullptr;
  bool has_matrices_ = false;
};

}  // namespace

std::unique_ptr<Plan> make_staged_plan(const Request& request, Fuse fuse, int threads,
                                       StageMaker make_stage) {
  return std::make_unique<StagedPlan>(request, fuse, threads, std::move(make_stage));
}

}  // namespace cometune::kernels::cpu
