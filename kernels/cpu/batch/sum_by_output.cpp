// Small matrices in any order or overlap: each stretch of the output is summed by one thread.
#include <algorithm>
#include <array>

#include "cometune/kernels/cpu/batch/small_products.hpp"
#include "cometune/kernels/cpu/variants.hpp"
#include "cometune/kernels/output_table.hpp"
#include "cometune/kernels/two_way_plan.hpp"

namespace cometune::kernels::cpu {
namespace {

template <typename Real>
class OutputSums final : public Pass {
 public:
  OutputSums(const Request& request, Direction direction, int threads)
      : table_(make_output_table(request, direction)), threads_(threads) {
    const SmallKernels<Real>& kernels = small_kernels(widest_instruction_set()).for_type(Real{});
    multiply_ = direction == Direction::forward ? kernels.across_lines : kernels.along_lines;
    table_.owners = std::vector<std::int32_t>();
  }

  void update(const void* matrices, Stream /*stream*/) override {
    matrices_ = static_cast<const Real*>(matrices);
  }

  void apply(const void* input, void* output, Scalars scalars, Stream /*stream*/) override {
    const std::int64_t stretches = std::ssize(table_.stretches) - 1;
#pragma omp parallel for schedule(dynamic, stretches / (16 * threads_) + 1) num_threads(threads_)
    for (std::int64_t stretch = 0; stretch < stretches; ++stretch) {
      sum_stretch(stretch, static_cast<const Real*>(input), static_cast<Real*>(output), scalars);
    }
  }

  std::size_t bytes() const override {
    return table_.stretches.size() * sizeof(OutputTable::Stretch) +
           table_.pieces.size() * sizeof(OutputTable::Piece);
  }

 private:
  void sum_stretch(std::int64_t index, const Real* input, Real* output, Scalars scalars) const {
    // The sums of so many pieces are then added in FP64, as there may be any number.
    constexpr int pieces_per_sum = 16;
    const OutputTable::Stretch& stretch = table_.stretches[index];
    const OutputTable::Stretch& end = table_.stretches[index + 1];
    const int outputs = end.first_output - stretch.first_output;
    std::array<Real, OutputTable::longest> sums;
    std::array<double, OutputTable::longest> totals;
    std::fill_n(totals.begin(), outputs, 0.0);
    SmallProducts<Real> product{.output = sums.data(), .count = 1, .outputs = outputs, .alpha = 1};
    for (std::int64_t first = stretch.first_piece; first < end.first_piece;
         first += pieces_per_sum) {
      for (std::int64_t next = first;
           next < std::min<std::int64_t>(first + pieces_per_sum, end.first_piece); ++next) {
        const OutputTable::Piece& piece = table_.pieces[next];
        product.matrix = matrices_ + piece.corner;
        product.leading_dimension = piece.leading_dimension;
        product.input = input + piece.from;
        product.terms = piece.terms;
        product.beta = next == first ? 0 : 1;
        multiply_(product);
      }
      for (int row = 0; row < outputs; ++row) {
        totals[row] += sums[row];
      }
    }
    for (int row = 0; row < outputs; ++row) {
      Real& result = output[stretch.first_output + row];
      result = static_cast<Real>(scalars.alpha * totals[row] +
                                 (scalars.beta == 0 ? 0 : scalars.beta * result));
    }
  }

  OutputTable table_;
  int threads_;
  void (*multiply_)(const SmallProducts<Real>&) = nullptr;
  const Real* matrices_ = nullptr;
};

class CpuByOutput final : public Variant {
 public:
  VariantInfo info() const override {
    return {"cpu-by-output", DeviceKind::cpu, false, 1,
            "a thread sums each output, for small matrices in any order or overlap"};
  }

  std::string why_left_out(const Task& task) const override {
    return why_no_output_table(Request(task));
  }

  std::vector<Knob> knobs(const Request& request) const override { return {threads_knob(request)}; }

  Settings default_settings(const Request& request) const override {
    return {{"threads", request.device().info().units}};
  }

  std::string objection(const Request& request, const Settings& settings) const override {
    return first_objection({output_table_objection(request), threads_objection(settings)});
  }

  double predicted_seconds(const Request& request, const Settings& settings) const override {
    const Ceilings ceilings = estimate_ceilings(request, settings);
    // Each product reads its matrix again.
    const double bytes = request.work().flops / 2 * request.matrix_number_bytes();
    return bytes / ceilings.cache_bytes_per_second + 1.5 * matrix_pass_seconds(request, ceilings) +
           10e-9 * request.listed().products.size() / settings.at("threads");
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    const auto threads = static_cast<int>(settings.at("threads"));
    return make_two_way_plan(
        request, [threads](const Request& kept, Direction direction) -> std::unique_ptr<Pass> {
          if (kept.precision() == Precision::float64) {
            return std::make_unique<OutputSums<double>>(kept, direction, threads);
          }
          return std::make_unique<OutputSums<float>>(kept, direction, threads);
        });
  }
};

}  // namespace

const Variant* by_output() {
  static const CpuByOutput variant;
  return &variant;
}

}  // namespace cometune::kernels::cpu
