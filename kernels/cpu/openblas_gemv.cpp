// The CPU back end of Burke's thesis (2021, section 3.1.2): products sorted by matrix, an OpenMP
// loop of GEMV calls that each write an intermediate buffer, and a pass that sums the buffers.

#include <algorithm>
#include <tuple>

#include "cometune/base/cpu_device.hpp"
#include "cometune/kernels/cpu/map_pass.hpp"
#include "cometune/kernels/cpu/openblas.hpp"
#include "cometune/kernels/cpu/staged_plan.hpp"
#include "cometune/kernels/cpu/variants.hpp"

namespace cometune::kernels::cpu {
namespace {

template <typename Number>
class GemvStage final : public ProductStage {
 public:
  GemvStage(const Request& request, Direction direction, const Settings& settings)
      : workload_(request.listed()),
        forward_(direction == Direction::forward),
        threads_(static_cast<int>(settings.at("threads"))),
        products_(workload_.products),
        sum_(assign_intermediates()),
        sum_pass_(sum_, threads_),
        intermediates_(allocate_on_host(bytes())) {}

  void update_matrices(const void* matrices) override {
    matrices_ = static_cast<const Number*>(matrices);
  }

  void apply(const void* input, void* output, Scalars scalars) override {
    const auto* x = static_cast<const Number*>(input);
    auto* intermediates = static_cast<Number*>(intermediates_.get());
    const BlasThreads one_each(1);
#pragma omp parallel for schedule(dynamic, chunk()) num_threads(threads_)
    for (const Product& product : products_) {
      const Matrix& matrix = workload_.matrices[product.matrix];
      // Some OpenBLAS versions multiply y by a zero β, which would keep a stale NaN.
      std::fill_n(intermediates + product.to, forward_ ? matrix.rows : matrix.columns, Number{0});
      gemv<Number>(forward_ ? CblasNoTrans : CblasTrans, matrix.rows, matrix.columns, Number{1},
                   matrices_ + matrix.offset, matrix.leading_dimension, x + product.from, 1,
                   Number{1}, intermediates + product.to, 1);
    }
    sum_pass_.apply(intermediates, static_cast<Number*>(output), scalars);
  }

  std::size_t bytes() const override { return sum_.input_size * sizeof(Number); }

 private:
  /// Long runs keep a matrix in one core's cache; many runs balance unequal products.
  std::int64_t chunk() const { return std::ssize(products_) / (64 * threads_) + 1; }

  /// Sorts the products and points them at their intermediates. Returns the map that sums those.
  SparseMap assign_intermediates() {
    std::erase_if(products_, [&](const Product& product) {
      const Matrix& matrix = workload_.matrices[product.matrix];
      return matrix.rows == 0 || matrix.columns == 0;
    });
    std::ranges::sort(products_, {}, [](const Product& product) {
      return std::tuple(product.matrix, product.from, product.to);
    });
    SparseMap spread{forward_ ? workload_.output_size() : workload_.input_size()};
    Identities identities(spread);
    for (Product& product : products_) {
      const Matrix& matrix = workload_.matrices[product.matrix];
      const std::int32_t size = forward_ ? matrix.rows : matrix.columns;
      if (!forward_) {
        std::swap(product.from, product.to);
      }
      spread.transfers.push_back({identities.of_size(size), product.to, spread.output_size});
      product.to = spread.output_size;
      spread.output_size += size;
    }
    return transposed(spread);
  }

  const Workload& workload_;
  bool forward_;
  int threads_;
  std::vector<Product> products_;
  SparseMap sum_;
  MapPass sum_pass_;
  Buffer intermediates_;
  const Number* matrices_ = nullptr;
};

class OpenblasGemv final : public ListVariant {
 public:
  VariantInfo info() const override {
    return {"openblas-gemv", DeviceKind::cpu, true, 1,
            "the thesis' OpenMP loop over OpenBLAS GEMV, with intermediate buffers"};
  }

  /// For products in any order it is the only loop of library calls that there is.
  std::string why_left_out(const Task& task) const override {
    return Request(task).batches().empty() ? "" : ListVariant::why_left_out(task);
  }

  std::vector<Knob> knobs(const Request& request) const override { return {threads_knob(request)}; }

  Settings default_settings(const Request& request) const override {
    return {{"threads", request.device().info().units}};
  }

  std::string objection(const Request& request, const Settings& settings) const override {
    return first_objection(
        {list_objection(request), threads_objection(settings), blas_objection(request.listed())});
  }

  double predicted_seconds(const Request& request, const Settings& settings) const override {
    const Ceilings ceilings = estimate_ceilings(request, settings);
    const double bytes_read = count_flops(request.workload()) / 2 *
                              static_cast<double>(bytes_per_number(request.precision()));
    const double calling = 60e-9 * request.listed().products.size() / settings.at("threads");
    return calling + bytes_read / ceilings.cache_bytes_per_second +
           matrix_pass_seconds(request, ceilings);
  }

  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override {
    return make_staged_plan<GemvStage>(request, Fuse::nothing, settings);
  }
};

}  // namespace

const Variant* openblas_gemv() {
  static const OpenblasGemv variant;
  return &variant;
}

}  // namespace cometune::kernels::cpu
