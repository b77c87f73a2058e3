// The cuBLAS baseline that a programmer would write for a batch: calls on the caller's own buffers.
#include <algorithm>
#include <limits>

#include "cometune/kernels/cuda/baselines/cublas_kernel.hpp"
#include "cometune/kernels/cuda/baselines/direct_pass.hpp"
#include "cometune/kernels/cuda/batch/by_output.hpp"
#include "cometune/kernels/cuda/gpu_plan.hpp"
#include "cometune/kernels/cuda/gpu_settings.hpp"
#include "cometune/kernels/cuda/rates.hpp"
#include "cometune/kernels/cuda/tensor/timing.hpp"
#include "cometune/kernels/output_table.hpp"

namespace cometune::kernels::cuda {
namespace {

std::string irregular_objection(const Request& request) {
  if (std::string objection = output_table_objection(request); !objection.empty()) {
    return objection;
  }
  const bool has_large_stride =
      std::ranges::any_of(request.workload().matrices, [](const Matrix& matrix) {
        return matrix.leading_dimension > std::numeric_limits<int>::max();
      });
  if (has_large_stride || !has_own_outputs(request.workload(), request.direction())) {
    return "each output must belong to one product, and leading dimensions be below 2^31";
  }
  return {};
}

std::string regular_objection(const Request& request) {
  const Workload& workload = request.workload();
  for (const Batch& batch : request.batches()) {
    if (std::max({batch.count, batch.vectors, batch.leading_dimension}) >
        std::numeric_limits<int>::max()) {
      return "cuBLAS takes counts and leading dimensions below 2^31";
    }
    if (workload.by_pointers && (batch.vectors > 1 || has_short_matrices(workload.numbers))) {
      return "with pointers it takes one vector for each matrix, of the same type";
    }
  }
  return {};
}

/// Which kernel cuBLAS picks is hard to foresee, so these are its usual times, fitted on an H200.
double direct_batch_seconds(const Request& request, const DirectedBatch& batch, bool is_gemv) {
  const DeviceInfo& gpu = request.device().info();
  const double bytes =
      1.0 * batch.count * batch.entries() * request.matrix_number_bytes() +
      1.0 * batch.products() * (1.0 * batch.outputs + batch.terms) * request.vector_number_bytes();
  const double reading = bytes / memory_bytes_per_second(gpu);
  const double matrices_each = 1.0 * batch.count / gpu.units;
  if (is_gemv) {
    return 130e-9 * matrices_each + 1.4 * reading;
  }
  const double multiply_adds =
      1.0 * batch.count * round_up<std::int64_t>(batch.outputs, batch.outputs > 32 ? 64 : 32) *
      round_up(batch.vectors, 32) * (round_up<std::int64_t>(batch.terms, 8) + 15);
  const double flops = (request.workload().numbers == Numbers::complex ? 8 : 2) * multiply_adds;
  // Cards with fast FP64 double it in their tensor cores.
  const double fp32_peak = peak_flops(gpu, Precision::float32);
  const double own_peak = peak_flops(gpu, request.precision());
  const double peak = 2 * own_peak == fp32_peak ? fp32_peak : own_peak;
  const double writing = (batch.outputs % 4 == 0 ? 0.66 : 1) * batch.products() * batch.outputs *
                         request.vector_number_bytes() / memory_bytes_per_second(gpu);
  return tensor::overlapped(63e-9 * matrices_each + flops / (plain_efficiency * peak) + writing,
                            1.7 * reading);
}

class CublasDirect final : public Variant {
 public:
  VariantInfo info() const override {
    return {.name = "cublas-direct",
            .device = DeviceKind::cuda,
            .baseline = true,
            .summary = "cuBLAS' plain, strided, batched or grouped calls on the caller's buffers"};
  }

  bool is_trusted(const Task& task) const override {
    const Request request(task);
    const Numbers numbers = request.workload().numbers;
    return !request.batches().empty() && !has_short_matrices(numbers) &&
           (Variant::is_trusted(task) || has_short_sums(request.batches(), numbers));
  }

  std::vector<Knob> knobs(const Request& request) const override {
    const bool is_one_call = request.batches().size() == 1;
    using Values = std::vector<std::int64_t>;
    return {{"call",
             "GEMV where a matrix has one vector, GEMM throughout, or one grouped GEMM",
             is_one_call ? Values{0, 1} : Values{0, 1, 2},
             {"gemv", "gemm", "grouped"}},
            {"streams", "streams that share the calls", is_one_call ? Values{1} : Values{1, 4, 16}},
            {"graph",
             "replay the calls from a graph",
             is_one_call ? Values{0} : Values{0, 1},
             {"no", "yes"}},
            memory_knob()};
  }

  Settings default_settings(const Request& request) const override {
    const bool has_many_calls = request.batches().size() > 1;
    return {
        {"call", 0}, {"streams", has_many_calls ? 4 : 1}, {"graph", has_many_calls}, {"memory", 0}};
  }

  std::string objection(const Request& request, const Settings& settings) const override {
    if (std::string refusal = settings_objection(request, knobs(request), settings);
        !refusal.empty()) {
      return refusal;
    }
    const DirectOptions options = options_in(settings);
    if (options.streams < 1 || options.streams > 64) {
      return "streams must be from 1 to 64";
    }
    if (options.call == DirectCall::grouped &&
        (!has_grouped_gemm() || !ListVariant::list_objection(request).empty() ||
         request.workload().matrices_size == 0 || options.streams > 1 || options.as_graph)) {
      return "grouped GEMM needs CUDA 12.4, real numbers in buffers, one stream and no graph";
    }
    return request.batches().empty() ? irregular_objection(request) : regular_objection(request);
  }

  double predicted_seconds(const Request& request, const Settings& settings) const override {
    if (request.batches().empty()) {
      const double bytes = request.work().flops / 2 * request.matrix_number_bytes();
      return launch_seconds + 1.1 * bytes / memory_bytes_per_second(request.device().info());
    }
    const DirectOptions options = options_in(settings);
    double seconds = 0;
    for (const DirectedBatch& batch : directed(request.batches(), request.direction())) {
      seconds += 1.5 * launch_seconds +
                 direct_batch_seconds(request, batch,
                                      options.call == DirectCall::gemv && batch.vectors == 1);
    }
    return seconds;
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    return make_gpu_plan(request, [options = options_in(settings)](const Request& kept,
                                                                   Direction direction) {
      // Products that share their inputs would share their outputs in the other direction.
      const bool is_direct = !kept.batches().empty() || has_own_outputs(kept.workload(), direction);
      return is_direct ? make_direct_pass(kept, direction, options)
                       : make_by_output_pass(kept, direction, options.memory);
    });
  }

 private:
  static DirectOptions options_in(const Settings& settings) {
    return {static_cast<DirectCall>(settings.at("call")),
            static_cast<std::size_t>(settings.at("streams")), settings.at("graph") == 1,
            memory_of(settings)};
  }
};

}  // namespace

const Variant* cublas_direct_variant() {
  static const CublasDirect variant;
  return &variant;
}

}  // namespace cometune::kernels::cuda
