// The four cuBLAS baselines: their knobs and what they cost.
#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

#include "cometune/kernels/cuda/baselines/cublas_kernel.hpp"
#include "cometune/kernels/cuda/gpu_variant.hpp"
#include "cometune/kernels/cuda/rates.hpp"
#include "cometune/kernels/variant.hpp"

namespace cometune::kernels::cuda {
namespace {

constexpr std::int64_t most_streams = 64;
constexpr std::int64_t merged_blocks = 2;

bool is_batched(CublasRoute route) {
  return route == CublasRoute::gemv_batched || route == CublasRoute::gemm_batched;
}

CublasOptions options_of(CublasRoute route, const Request& request, const Settings& settings) {
  const auto value = [&](const char* name, std::int64_t otherwise) {
    return settings.contains(name) ? settings.at(name) : otherwise;
  };
  return {.route = route,
          .arithmetic = value("arithmetic", 0) == 1 ? Precision::float64 : request.precision(),
          .merged = value("blocks", merged_blocks) == merged_blocks,
          .joined = value("blocks", 0) == 1,
          .strided = value("strided", 0) == 1,
          .as_graph = value("graph", 0) == 1,
          .streams = static_cast<std::size_t>(value("streams", 1))};
}

double count_calls(const CublasOptions& options, const Groups& groups) {
  if (options.route == CublasRoute::gemm_grouped) {
    return 1;
  }
  if (options.route == CublasRoute::gemm && !options.strided) {
    return static_cast<double>(groups.size());
  }
  std::map<std::tuple<std::int64_t, std::int64_t, std::int64_t>, int> shapes;
  for (const Group* group : groups) {
    ++shapes[{group->rows(), group->columns(), is_batched(options.route) ? 1 : group->instances}];
  }
  return static_cast<double>(shapes.size());
}

/// The time inside cuBLAS if its calls filled the GPU.
double product_seconds(const DeviceInfo& gpu, const CublasOptions& options, const Groups& groups) {
  const auto size = static_cast<double>(bytes_per_number(options.arithmetic));
  const double bandwidth = memory_bytes_per_second(gpu);
  if (is_batched(options.route)) {
    // Every product reads its matrix again, at best from the caches.
    const Totals totals = totals_of(groups);
    const double cache_bytes_per_second = 0.13 * peak_flops(gpu, Precision::float32);
    return std::max({1.1 * totals.matrix_numbers * size / bandwidth,
                     totals.flops / 2 * size / cache_bytes_per_second,
                     totals.flops / (plain_efficiency * peak_flops(gpu, options.arithmetic))});
  }
  // Cards with fast FP64 double it in their tensor cores, which grouped GEMM does not use.
  const bool grouped = options.route == CublasRoute::gemm_grouped;
  const double peak = peak_flops(gpu, options.arithmetic);
  const bool fast_fp64 = 2 * peak == peak_flops(gpu, Precision::float32);
  const double rate = peak * (!fast_fp64 ? plain_efficiency : grouped ? 0.9 : 1.8);
  const std::int64_t tile_vectors = grouped ? 512 / bytes_per_number(options.arithmetic) : 32;
  double seconds = 0;
  for (const Group* group : groups) {
    const double numbers = static_cast<double>(group->rows()) * group->columns();
    const double vectors =
        group->instances == 1 && !grouped ? 1 : round_up(group->instances, tile_vectors);
    const double passes = vectors == 1 ? 1 : 1.45;  // narrow GEMMs fall short of the bandwidth
    seconds += std::max(passes * numbers * size / bandwidth, 2 * numbers * vectors / rate);
  }
  return seconds;
}

class Cublas final : public GpuVariant {
 public:
  Cublas(CublasRoute route, const char* name, const char* summary)
      : route_(route), name_(name), summary_(summary) {}

  VariantInfo info() const override {
    return {.name = name_, .device = DeviceKind::cuda, .baseline = true, .summary = summary_};
  }

 private:
  std::vector<Knob> kernel_knobs(const Request& request) const override {
    const std::vector<std::string> no_yes{"no", "yes"};
    std::vector<Knob> knobs;
    if (is_batched(route_)) {
      knobs.push_back({"blocks",
                       "read as given, joined where adjacent, or copied into one matrix per group",
                       {0, 1, 2},
                       {"given", "joined", "merged"}});
    } else {
      knobs.push_back({"arithmetic", "the request's precision, or DGEMM", {0}, {"native", "fp64"}});
      if (request.precision() == Precision::float32) {
        knobs.back().values.push_back(1);
      }
    }
    if (route_ == CublasRoute::gemm) {
      knobs.push_back({"strided", "one strided batch for groups of one shape", {0, 1}, no_yes});
    }
    if (route_ != CublasRoute::gemm_grouped) {
      knobs.push_back({"streams", "streams that share the calls", {1, 4, 16, 32}});
      knobs.push_back({"graph", "replay the calls from a graph", {0, 1}, no_yes});
    }
    return knobs;
  }

  Settings kernel_defaults(const Request& request, const Groups& groups) const override {
    if (route_ == CublasRoute::gemm_grouped) {
      return {{"arithmetic", 0}};
    }
    const double calls = count_calls({.route = route_, .strided = true}, groups);
    Settings settings{{"streams", calls > 32 ? 32 : calls > 1 ? 4 : 1}, {"graph", calls > 1}};
    if (is_batched(route_)) {
      // Merging pays only if the merged matrices need not stay in the cache.
      const bool shared =
          std::ranges::any_of(groups, [](const Group* group) { return group->instances > 1; });
      settings["blocks"] = shared && fits_in_place(request) ? 0 : merged_blocks;
    } else {
      settings.insert({{"arithmetic", 0}, {"strided", 1}});
    }
    return settings;
  }

  std::string kernel_objection(const Request& request, const Settings& settings) const override {
    const CublasOptions options = options_of(route_, request, settings);
    if (route_ == CublasRoute::gemm_grouped && !has_grouped_gemm()) {
      return "grouped GEMM needs CUDA 12.4 or later";
    }
    if (options.streams < 1 || options.streams > most_streams) {
      return "streams must be from 1 to " + std::to_string(most_streams);
    }
    if (!options.merged && !fits_in_place(request)) {
      return "cuBLAS takes leading dimensions below 2^31, so these matrices must be merged";
    }
    return {};
  }

  double kernel_seconds(const Request& request, const Settings& settings,
                        const Groups& groups) const override {
    const DeviceInfo& gpu = request.device().info();
    const CublasOptions options = options_of(route_, request, settings);
    const Totals totals = totals_of(groups);
    const double moved = totals.vector_numbers + (options.merged ? totals.matrix_numbers : 0) *
                                                     updates_per_application(request);
    const auto size = static_cast<double>(bytes_per_number(request.precision()) +
                                          bytes_per_number(options.arithmetic));
    const double calls = count_calls(options, groups);
    // A call leaves the GPU part idle as it starts and ends, unless others run beside it.
    const double gaps = calls * 5e-6 / std::sqrt(std::min<double>(options.streams, calls));
    double pieces = 0;
    for (const Group* group : groups) {
      pieces += static_cast<double>(group->instances *
                                    (group->row_sizes.size() + group->column_sizes.size()));
    }
    const double moving =
        std::max(moved * size / (0.8 * memory_bytes_per_second(gpu)), pieces * 30e-9 / gpu.units);
    const double issuing = options.as_graph ? 0 : calls * 7e-6;
    return 2 * launch_seconds + moving +
           std::max(product_seconds(gpu, options, groups) + gaps, issuing);
  }

  std::unique_ptr<GroupKernel> make_kernel(const Assignment& assignment,
                                           const Settings& settings) const override {
    return make_cublas_kernel(assignment, options_of(route_, assignment.request, settings));
  }

  static bool fits_in_place(const Request& request) {
    return std::ranges::all_of(request.listed().matrices, [](const Matrix& matrix) {
      return matrix.leading_dimension <= std::numeric_limits<int>::max();
    });
  }

  CublasRoute route_;
  const char* name_;
  const char* summary_;
};

}  // namespace

const Variant* cublas_gemv_batched_variant() {
  static const Cublas variant(CublasRoute::gemv_batched, "cublas-gemv-batched",
                              "cuBLAS gemvBatched over all products of one shape");
  return &variant;
}

const Variant* cublas_gemm_batched_variant() {
  static const Cublas variant(CublasRoute::gemm_batched, "cublas-gemm-batched",
                              "cuBLAS gemmBatched with one column for each product");
  return &variant;
}

const Variant* cublas_gemm_variant() {
  static const Cublas variant(CublasRoute::gemm, "cublas-gemm",
                              "one cuBLAS GEMM for each group of products that share matrices");
  return &variant;
}

const Variant* cublas_gemm_grouped_variant() {
  static const Cublas variant(CublasRoute::gemm_grouped, "cublas-gemm-grouped",
                              "one cuBLAS gemmGroupedBatched call for all groups");
  return &variant;
}

}  // namespace cometune::kernels::cuda
