#include <cuda_runtime_api.h>

#include <algorithm>
#include <bit>

#include "cometune/harness/cuda/gpu_ceilings.hpp"
#include "cometune/harness/cuda/launches.hpp"
#include "cometune/harness/cuda/nvml.hpp"
#include "cometune/harness/instruments.hpp"
#include "cometune/kernels/cuda/check.hpp"

namespace cometune::harness {
namespace {

using kernels::Buffer;
using kernels::Precision;
using kernels::cuda::check;
using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  return {event, cudaEventDestroy};
}

template <class Item>
Item* items_of(const Buffer& buffer) {
  return static_cast<Item*>(buffer.get());
}

std::vector<cuda::Bundle> bundle_products(const kernels::Workload& workload) {
  std::vector<kernels::Product> products = workload.products;
  std::ranges::stable_sort(products, {}, &kernels::Product::matrix);
  std::vector<cuda::Bundle> bundles;
  std::int32_t matrix = -1;
  for (const kernels::Product& product : products) {
    if (product.matrix != matrix || bundles.back().count == cuda::Bundle::capacity) {
      matrix = product.matrix;
      bundles.push_back({.matrix = workload.matrices[matrix]});
    }
    cuda::Bundle& bundle = bundles.back();
    bundle.from[bundle.count] = product.from;
    bundle.to[bundle.count] = product.to;
    ++bundle.count;
  }
  return bundles;
}

class GpuInstruments final : public Instruments {
 public:
  explicit GpuInstruments(kernels::Device& device) : device_(device), nvml_(device.info().index) {}

  void generate(Precision precision, void* buffer, const std::vector<Patch>& patches,
                Recipe recipe) override {
    auto* list = static_cast<Patch*>(scratch(patches.size() * sizeof(Patch)));
    device_.upload(list, patches.data(), patches.size() * sizeof(Patch));
    cuda::generate(precision, buffer, list, patches.size(), recipe);
    device_.synchronize();
  }

  void compute_reference(const kernels::Workload& workload, Precision precision,
                         const void* matrices, const void* x,
                         const std::vector<kernels::Range>& /*wanted*/, Exact* y) override {
    Buffer input = zeros(workload.x_size);
    cuda::widen(precision, x, items_of<Exact>(input), workload.x_size);
    if (workload.before) {
      Buffer mapped = zeros(workload.input_size());
      add_map(*workload.before, items_of<Exact>(input), items_of<Exact>(mapped));
      input = std::move(mapped);
    }
    device_.fill(y, 0, workload.y_size * sizeof(Exact));
    const Buffer output = zeros(workload.after ? workload.output_size() : 0);
    const std::vector<cuda::Bundle> bundles = bundle_products(workload);
    const Buffer list = upload(bundles);
    cuda::add_products(precision, matrices, items_of<cuda::Bundle>(list), bundles.size(),
                       items_of<Exact>(input), workload.after ? items_of<Exact>(output) : y);
    if (workload.after) {
      add_map(*workload.after, items_of<Exact>(output), y);
    }
    device_.synchronize();
  }

  double affordable_flops() const override { return unlimited; }

  std::vector<Tally> compare(Precision precision, const void* y, double factor,
                             const Exact* reference,
                             const std::vector<kernels::Range>& vectors) override {
    const std::size_t count = vectors.size();
    auto* sums = static_cast<Tally*>(scratch(count * (sizeof(Tally) + sizeof(kernels::Range))));
    auto* list = reinterpret_cast<kernels::Range*>(sums + count);
    device_.upload(list, vectors.data(), count * sizeof(kernels::Range));
    cuda::compare(precision, y, factor, reference, list, count, sums);
    std::vector<Tally> tallies(count);
    device_.download(tallies.data(), sums, count * sizeof(Tally));
    return tallies;
  }

  double time(const std::function<void()>& work) override {
    check(cudaEventRecord(start_.get()), "starting the clock");
    work();
    check(cudaEventRecord(stop_.get()), "stopping the clock");
    device_.synchronize();
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading the clock");
    return 1e-3 * milliseconds;
  }

  void flush_cache() override {
    // Reading leaves no dirty lines for the timed kernel to write back.
    const std::size_t bytes = std::bit_ceil(4 * device_.info().cache_bytes);
    cuda::read_memory(scratch(bytes), bytes);
  }

  Ceilings measure_ceilings() override { return cuda::measure_gpu_ceilings(device_, *this); }

  Readings read_sensors() override { return nvml_.read(); }

  double measure_energy(const std::function<void()>& work) override {
    return nvml_.measure_energy(work);
  }

 private:
  /// Memory that serves until the next call: allocating anew each time would cost milliseconds.
  void* scratch(std::size_t bytes) {
    if (bytes > scratch_bytes_) {
      scratch_ = device_.allocate(bytes);
      scratch_bytes_ = bytes;
      device_.fill(scratch_.get(), 0, bytes);
    }
    return scratch_.get();
  }

  template <class Item>
  Buffer upload(const std::vector<Item>& items) {
    Buffer buffer = device_.allocate(items.size() * sizeof(Item));
    device_.upload(buffer.get(), items.data(), items.size() * sizeof(Item));
    return buffer;
  }

  Buffer zeros(std::int64_t count) {
    Buffer buffer = device_.allocate(count * sizeof(Exact));
    device_.fill(buffer.get(), 0, count * sizeof(Exact));
    return buffer;
  }

  void add_map(const kernels::SparseMap& map, const Exact* input, Exact* output) {
    std::vector<Buffer> lists;
    const auto keep = [&]<class Item>(const std::vector<Item>& items) {
      return items_of<Item>(lists.emplace_back(upload(items)));
    };
    std::vector<cuda::PatternView> patterns;
    patterns.reserve(map.patterns.size());
    for (const kernels::Pattern& pattern : map.patterns) {
      patterns.push_back({pattern.rows, keep(pattern.row_starts), keep(pattern.column_indices),
                          keep(pattern.weights)});
    }
    cuda::add_transfers(keep(patterns), keep(map.transfers), map.transfers.size(), input, output);
    device_.synchronize();
  }

  kernels::Device& device_;
  cuda::Nvml nvml_;
  Event start_ = make_event();
  Event stop_ = make_event();
  Buffer scratch_{nullptr, nullptr};
  std::size_t scratch_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Instruments> make_gpu_instruments(kernels::Device& device) {
  return std::make_unique<GpuInstruments>(device);
}

std::string gpu_driver_release(int gpu) {
  return cuda::Nvml(gpu).driver_release();
}

}  // namespace cometune::harness
