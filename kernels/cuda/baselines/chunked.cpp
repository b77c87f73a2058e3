// The `chunked-l1` and `chunked-shared` baselines.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cometune/kernels/cuda/baselines/chunked_kernel.hpp"
#include "cometune/kernels/cuda/baselines/layout.hpp"
#include "cometune/kernels/cuda/gpu_variant.hpp"
#include "cometune/kernels/cuda/rates.hpp"
#include "cometune/kernels/variant.hpp"

namespace cometune::kernels::cuda {
namespace {

/// Taller matrices are cut, so that a few columns of any product fit in shared memory.
constexpr int most_rows = 2048;

std::vector<ChunkedProduct> list_products(const Layout& layout, int tallest) {
  std::vector<ChunkedProduct> products;
  for (const Gemm& gemm : layout.gemms) {
    const Group& group = *gemm.group;
    for (std::int64_t row = 0; row < gemm.rows; row += tallest) {
      Block matrix = gemm.matrix;
      matrix.offset += row * matrix.row_stride;
      for (std::int64_t instance = 0; instance < group.instances; ++instance) {
        if (group.to[instance * group.row_sizes.size() + gemm.row_segment] != none) {
          products.push_back(
              {.matrix = matrix,
               .from = group.from[instance * group.column_sizes.size() + gemm.column_segment] +
                       gemm.first_column,
               .to = gemm.results + instance * gemm.result_stride + row,
               .rows = static_cast<int>(std::min<std::int64_t>(gemm.rows - row, tallest)),
               .columns = gemm.columns});
        }
      }
    }
  }
  return products;
}

/// The rows that a product keeps: those of the workload's tallest matrix, in either direction.
int tallest_product(const Request& request) {
  int tallest = 1;
  for (const Matrix& matrix : request.listed().matrices) {
    tallest = std::max({tallest, matrix.rows, matrix.columns});
  }
  return std::min(tallest, most_rows);
}

std::size_t chunk_bytes(const Request& request, std::int64_t columns) {
  return tallest_product(request) * columns * bytes_per_number(request.precision());
}

class ChunkedKernel final : public GroupKernel {
 public:
  ChunkedKernel(const Assignment& assignment, const Settings& settings, bool staged,
                const Layout& layout)
      : reduce_(layout.scatters, assignment.scales, assignment.request.precision(),
                assignment.request.precision(), assignment.workspace),
        intermediate_(
            assignment.workspace.zeros(layout.results_size, assignment.request.precision())) {
    const std::vector<ChunkedProduct> products =
        list_products(layout, tallest_product(assignment.request));
    const ChunkedProduct* uploaded = assignment.workspace.copy_of(products);
    const std::int64_t total = std::ssize(products);
    const std::int64_t launches = std::min(settings.at("launches"), total);
    const std::int64_t columns = settings.at("columns");
    for (std::int64_t launch = 0; launch < launches; ++launch) {
      const std::int64_t first = total * launch / launches;
      const std::int64_t count = total * (launch + 1) / launches - first;
      launches_.push_back({.products = uploaded + first,
                           .count = count,
                           .threads = static_cast<int>(settings.at("threads")),
                           .grid = static_cast<int>(std::min(settings.at("grid"), count)),
                           .chunk_columns = static_cast<int>(columns),
                           .shared_bytes = staged ? chunk_bytes(assignment.request, columns) : 0,
                           .precision = assignment.request.precision()});
    }
  }

  void update(const void* matrices, cudaStream_t /*stream*/) override { matrices_ = matrices; }

  void apply(const Operands& operands, cudaStream_t stream) override {
    for (const ChunkedLaunch& launch : launches_) {
      launch_chunked(launch, matrices_, operands.input, intermediate_, stream);
    }
    reduce_.apply({intermediate_, operands.output, operands.alpha, operands.beta}, stream);
  }

 private:
  PieceMover reduce_;
  void* intermediate_;
  std::vector<ChunkedLaunch> launches_;
  const void* matrices_ = nullptr;
};

class Chunked final : public GpuVariant {
 public:
  explicit Chunked(bool staged) : staged_(staged) {}

  VariantInfo info() const override {
    return {.name = staged_ ? "chunked-shared" : "chunked-l1",
            .device = DeviceKind::cuda,
            .baseline = true,
            .summary = staged_ ? "the thesis' kernel with its chunks of columns in shared memory"
                               : "the thesis' kernel: a thread per row, chunks of columns in L1"};
  }

 private:
  std::vector<Knob> kernel_knobs(const Request& /*request*/) const override {
    return {{"threads", "threads per block", {64, 128, 192, 256, 384, 576, 768, 1024}},
            {"grid", "blocks per launch", {264, 1056, 4224, 16896, 67584, 270336, 1081344}},
            {"columns", "columns per chunk", {8, 16, 32, 64, 128, 256, 1024}},
            {"launches", "launches that share an application's products", {1, 4, 16}},
            {"join", "adjacent matrices of one output make one product", {0, 1}, {"no", "yes"}}};
  }

  Settings kernel_defaults(const Request& request, const Groups& /*groups*/) const override {
    if (!staged_) {
      // On recent cards, a block for each whole product does best.
      return {{"threads", 256}, {"grid", 1081344}, {"columns", 1024}, {"launches", 1}, {"join", 0}};
    }
    std::int64_t columns = 32;
    while (columns > 1 &&
           chunk_bytes(request, columns) > request.device().info().shared_bytes_per_block / 2) {
      columns /= 2;
    }
    const int threads = tallest_product(request) > 384 ? 576 : 256;
    return {
        {"threads", threads}, {"grid", 4224}, {"columns", columns}, {"launches", 1}, {"join", 0}};
  }

  std::string kernel_objection(const Request& request, const Settings& settings) const override {
    const std::int64_t threads = settings.at("threads");
    if (threads < 1 || threads > 1024) {
      return "threads must be from 1 to 1024";
    }
    for (const char* name : {"grid", "columns", "launches"}) {
      if (settings.at(name) < 1) {
        return fmt::format("{} must be at least 1", name);
      }
    }
    const std::size_t needed = staged_ ? chunk_bytes(request, settings.at("columns")) : 0;
    const std::size_t available = request.device().info().shared_bytes_per_block;
    if (needed > available) {
      return fmt::format("a chunk needs {} bytes of shared memory, and a block has {}", needed,
                         available);
    }
    return {};
  }

  // Each multiply-add takes two loads, so the load units bound the kernel unless FP64 is slow.
  double kernel_seconds(const Request& request, const Settings& settings,
                        const Groups& groups) const override {
    constexpr double threads_per_unit = 2048;
    const DeviceInfo& gpu = request.device().info();
    const auto threads = static_cast<double>(settings.at("threads"));
    const auto launches = static_cast<double>(settings.at("launches"));
    const auto columns = static_cast<double>(settings.at("columns"));
    const Totals totals = totals_of(groups);
    const double rows = tallest_product(request);
    const double busy_threads = rows / std::ceil(rows / threads);
    const double blocks = std::min<double>(settings.at("grid"), totals.products / launches);
    double resident = std::min(std::floor(threads_per_unit / threads), blocks / gpu.units);
    if (staged_) {
      const std::size_t chunk =
          std::max<std::size_t>(chunk_bytes(request, settings.at("columns")), 1);
      const std::size_t fitting = gpu.shared_bytes_per_block / chunk;
      resident = std::min(resident, static_cast<double>(fitting));
    }
    const double occupancy = std::min(1.0, 1.3 * resident * busy_threads / threads_per_unit);
    const auto size = static_cast<double>(bytes_per_number(request.precision()));
    // Neighbouring blocks share a matrix in the caches only if each has a single product.
    const double sharing =
        staged_ ? 1.25 : 1.25 - 0.25 * blocks * launches / std::max(totals.products, 1.0);
    const double loads = sharing * totals.flops * (1 + 8 / columns) * (0.5 + size / 8) /
                         (0.09 * peak_flops(gpu, Precision::float32) * std::max(occupancy, 1e-4));
    const double bytes =
        (totals.matrix_numbers + totals.vector_numbers + 2 * totals.products * rows) * size;
    const double arithmetic =
        totals.flops / (plain_efficiency * peak_flops(gpu, request.precision()));
    return (launches + 1) * launch_seconds + std::max(loads, arithmetic) +
           bytes / memory_bytes_per_second(gpu);
  }

  std::unique_ptr<GroupKernel> make_kernel(const Assignment& assignment,
                                           const Settings& settings) const override {
    return std::make_unique<ChunkedKernel>(assignment, settings, staged_,
                                           block_layout(assignment, settings.at("join") == 1));
  }

  bool staged_;
};

}  // namespace

const Variant* chunked_l1_variant() {
  static const Chunked variant(false);
  return &variant;
}

const Variant* chunked_shared_variant() {
  static const Chunked variant(true);
  return &variant;
}

}  // namespace cometune::kernels::cuda
