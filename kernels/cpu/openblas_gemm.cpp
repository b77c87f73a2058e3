// One OpenBLAS GEMM for each group of products that share matrices: gather the instances' inputs
// into columns, multiply, and scatter the result through the fused map.

#include <algorithm>

#include "cometune/base/cpu_device.hpp"
#include "cometune/kernels/cpu/group_view.hpp"
#include "cometune/kernels/cpu/map_pass.hpp"
#include "cometune/kernels/cpu/openblas.hpp"
#include "cometune/kernels/cpu/staged_plan.hpp"
#include "cometune/kernels/cpu/variants.hpp"

namespace cometune::kernels::cpu {
namespace {

template <typename Number>
class GemmStage final : public ProductStage {
 public:
  GemmStage(const Request& request, Direction direction, const Settings& settings)
      : schedule_(request.schedule(direction, Fuse::maps)),
        scales_(schedule_.scales.begin(), schedule_.scales.end()),
        forward_(direction == Direction::forward),
        threads_(static_cast<int>(settings.at("threads"))),
        workers_(settings.at("threading") == 0 ? threads_ : 1) {
    for (const Round& round : schedule_.rounds) {
      add_round(round, settings.at("vectors"), settings.at("merge") == 1);
    }
    memory_ = allocate_on_host(bytes());
  }

  void update_matrices(const void* matrices) override {
    matrices_ = static_cast<const Number*>(matrices);
#pragma omp parallel num_threads(threads_) if (merged_size_ > 0)
    for (const Operand& operand : operands_) {
      const std::int64_t rows = operand.view.rows.size();
      const std::int64_t columns = operand.merged == none ? 0 : operand.view.columns.size();
#pragma omp for nowait
      for (std::int64_t column = 0; column < columns; ++column) {
        Number* to = numbers() + operand.merged + column * rows;
        operand.view.for_each_block({0, rows}, {column, 1}, [&](Block block, Range part, Range) {
          for (std::int64_t row = 0; row < part.size; ++row) {
            to[part.start + row] = matrices_[block.offset + row * block.row_stride];
          }
        });
      }
    }
  }

  void apply(const void* input, void* output, Scalars scalars) override {
    scale_ranges(schedule_.skipped, static_cast<Number*>(output), scalars.beta, threads_);
    const BlasThreads blas_threads(threads_ / workers_);
    for (const std::vector<Task>& tasks : rounds_) {
      const auto run_task = [&](const Task& task, int worker) {
        run(task, static_cast<const Number*>(input), static_cast<Number*>(output), scalars,
            numbers() + merged_size_ + worker * scratch_size_);
      };
      if (workers_ == 1) {
        std::ranges::for_each(tasks, [&](const Task& task) { run_task(task, 0); });
      } else {
#pragma omp parallel for schedule(dynamic) num_threads(workers_)
        for (const Task& task : tasks) {
          run_task(task, omp_get_thread_num());
        }
      }
      scalars.beta = 1;
    }
  }

  std::size_t bytes() const override {
    return (merged_size_ + workers_ * scratch_size_) * sizeof(Number);
  }

 private:
  struct Operand {
    GroupView view;
    std::int64_t merged = none;  ///< where the grid lies as one column-major matrix
  };

  struct Task {
    std::size_t operand = 0;
    Range rows;
    Range instances;
  };

  Number* numbers() const { return static_cast<Number*>(memory_.get()); }

  void add_round(const Round& round, std::int64_t vectors, bool merge) {
    double work = 0;
    for (const Group& group : round) {
      work += static_cast<double>(group.rows() * group.columns()) * group.instances;
    }
    const double task_work = workers_ == 1 ? work : work / (8 * workers_);
    std::vector<Task>& tasks = rounds_.emplace_back();
    for (const Group& group : round) {
      Operand& operand = operands_.emplace_back(Operand{GroupView(group)});
      if (merge && group.blocks.size() > 1) {
        operand.merged = merged_size_;
        merged_size_ += round_up(group.rows() * group.columns(), 16);
      }
      for (const Range instances : even_ranges(group.instances, vectors, 1)) {
        const double height = task_work / static_cast<double>(group.columns() * instances.size);
        const auto tallest = static_cast<std::int64_t>(std::max(height, 128.0)) + 16;
        for (const Range rows : even_ranges(group.rows(), tallest, 16)) {
          tasks.push_back({operands_.size() - 1, rows, instances});
          scratch_size_ =
              std::max(scratch_size_, round_up((rows.size + group.columns()) * instances.size, 16));
        }
      }
    }
    std::ranges::stable_sort(tasks, std::greater{}, [&](const Task& task) {
      return task.rows.size * task.instances.size * operands_[task.operand].view.columns.size();
    });
  }

  void run(const Task& task, const Number* input, Number* output, Scalars scalars,
           Number* scratch) const {
    const Operand& operand = operands_[task.operand];
    const GroupView& view = operand.view;
    const std::int64_t height = task.rows.size;
    const std::int64_t depth = view.columns.size();
    const std::int64_t count = task.instances.size;
    const int helpers = threads_ / workers_;
    Number* inputs = scratch;
    Number* sums = scratch + depth * count;
    const auto for_each_vector = [&](const auto& work) {
#pragma omp parallel for num_threads(helpers) if (helpers > 1 && count >= 64)
      for (std::int64_t index = 0; index < count; ++index) {
        work(index, task.instances.start + index);
      }
    };
    for_each_vector([&](std::int64_t index, std::int64_t instance) {
      view.gather(input, instance, {0, depth}, inputs + index * depth);
      std::fill_n(sums + index * height, height, Number{0});
    });
    const auto multiply = [&](const Number* matrix, bool plain, std::int64_t leading_dimension,
                              Range rows, Range columns) {
      const CBLAS_TRANSPOSE layout = plain ? CblasNoTrans : CblasTrans;
      if (count == 1) {
        gemv<Number>(layout, plain ? rows.size : columns.size, plain ? columns.size : rows.size,
                     Number{1}, matrix, leading_dimension, inputs + columns.start, 1, Number{1},
                     sums + rows.start, 1);
      } else {
        gemm<Number>(layout, CblasNoTrans, rows.size, count, columns.size, Number{1}, matrix,
                     leading_dimension, inputs + columns.start, depth, Number{1}, sums + rows.start,
                     height);
      }
    };
    if (operand.merged != none) {
      multiply(numbers() + operand.merged + task.rows.start, true, view.rows.size(), {0, height},
               {0, depth});
    } else {
      view.for_each_block(task.rows, {0, depth}, [&](Block block, Range rows, Range columns) {
        multiply(matrices_ + block.offset, forward_,
                 forward_ ? block.column_stride : block.row_stride, rows, columns);
      });
    }
    for_each_vector([&](std::int64_t index, std::int64_t instance) {
      view.scatter<Number>(sums + index * height, instance, task.rows, scales_.data(),
                           scalars.alpha, scalars.beta, output);
    });
  }

  const Schedule& schedule_;
  std::vector<Number> scales_;
  bool forward_;
  int threads_;
  int workers_;  ///< threads that take tasks; 1 when OpenBLAS threads each GEMM itself
  std::vector<Operand> operands_;
  std::vector<std::vector<Task>> rounds_;
  std::int64_t merged_size_ = 0;
  std::int64_t scratch_size_ = 0;
  Buffer memory_{nullptr, nullptr};  ///< the merged matrices, then each worker's scratch
  const Number* matrices_ = nullptr;
};

class OpenblasGemm final : public ListVariant {
 public:
  VariantInfo info() const override {
    return {"openblas-gemm", DeviceKind::cpu, true, 1,
            "one OpenBLAS GEMM for each group of products that share matrices"};
  }

  std::vector<Knob> knobs(const Request& request) const override {
    return {threads_knob(request),
            {"threading", "who shares out the work", {0, 1}, {"openmp", "openblas"}},
            {"merge", "copy each grid of blocks into one matrix", {0, 1}, {"no", "yes"}},
            {"vectors", "most vectors in one GEMM", {256, 512, 1024, 4096}}};
  }

  Settings default_settings(const Request& request) const override {
    const Workload& workload = request.workload();
    const bool much_shared =
        count_flops(workload) > 64 * static_cast<double>(workload.matrices_size);
    return {{"threads", request.device().info().units},
            {"threading", 0},
            {"merge", much_shared ? 1 : 0},
            {"vectors", 512}};
  }

  std::string objection(const Request& request, const Settings& settings) const override {
    return first_objection(
        {list_objection(request), threads_objection(settings),
         range_objection(settings, "threading", 0, 1), range_objection(settings, "merge", 0, 1),
         range_objection(settings, "vectors", 1, 1 << 20), blas_objection(request.listed())});
  }

  double predicted_seconds(const Request& request, const Settings& settings) const override {
    const Ceilings ceilings = estimate_ceilings(request, settings);
    const double pass = matrix_pass_seconds(request, ceilings);
    // OpenBLAS packs the matrices anew in every call.
    return count_flops(request.workload()) / (0.7 * ceilings.flops_per_second) + 2 * pass +
           share_of_update(request, settings.at("merge") == 1 ? 3 * pass : 0);
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    return make_staged_plan<GemmStage>(request, Fuse::maps, settings);
  }
};

}  // namespace

const Variant* openblas_gemm() {
  static const OpenblasGemm variant;
  return &variant;
}

}  // namespace cometune::kernels::cpu
