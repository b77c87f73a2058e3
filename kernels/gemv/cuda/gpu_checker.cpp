#include <algorithm>
#include <cmath>

#include "cometune/kernels/gemv/checker.hpp"
#include "cometune/kernels/gemv/cuda/checks.hpp"

namespace cometune::kernels {
namespace {

template <class Item>
Item* items_of(const Buffer& buffer) {
  return static_cast<Item*>(buffer.get());
}

std::vector<checks::Bundle> bundle_products(const Workload& workload) {
  std::vector<Product> products = workload.products;
  std::ranges::stable_sort(products, {}, &Product::matrix);
  std::vector<checks::Bundle> bundles;
  std::int32_t matrix = -1;
  for (const Product& product : products) {
    if (product.matrix != matrix || bundles.back().count == checks::Bundle::capacity) {
      matrix = product.matrix;
      bundles.push_back({.matrix = workload.matrices[matrix], .row_major = workload.row_major});
    }
    checks::Bundle& bundle = bundles.back();
    bundle.from[bundle.count] = product.from;
    bundle.to[bundle.count] = product.to;
    ++bundle.count;
  }
  return bundles;
}

class GpuChecker final : public Checker {
 public:
  explicit GpuChecker(Device& device) : device_(device) {}

  void generate(Precision precision, void* buffer, const std::vector<Patch>& patches,
                Recipe recipe) override {
    auto* list = static_cast<Patch*>(scratch(patches.size() * sizeof(Patch)));
    device_.upload(list, patches.data(), patches.size() * sizeof(Patch));
    checks::generate(precision, buffer, list, patches.size(), recipe);
    device_.synchronize();
  }

  void compute_reference(const Request& request, const void* matrices, const void* x,
                         const std::vector<Range>& /*wanted*/, Exact* y) override {
    const Workload& workload = request.given();
    const Precision precision = request.precision();
    Buffer input = zeros(workload.x_size);
    checks::widen(precision, x, items_of<Exact>(input), workload.x_size);
    if (workload.before) {
      Buffer mapped = zeros(workload.input_size());
      add_map(*workload.before, items_of<Exact>(input), items_of<Exact>(mapped));
      input = std::move(mapped);
    }
    device_.fill(y, 0, workload.y_size * sizeof(Exact));
    const Buffer output = zeros(workload.after ? workload.output_size() : 0);
    const std::vector<checks::Bundle> bundles = bundle_products(workload);
    const Buffer list = upload(bundles);
    checks::add_products(precision, matrices, items_of<checks::Bundle>(list), bundles.size(),
                         items_of<Exact>(input), workload.after ? items_of<Exact>(output) : y);
    if (workload.after) {
      add_map(*workload.after, items_of<Exact>(output), y);
    }
    device_.synchronize();
  }

  double affordable_flops() const override { return HUGE_VAL; }

  std::vector<Tally> compare(Precision precision, const void* y, double factor,
                             const Exact* reference, const std::vector<Range>& vectors) override {
    const std::size_t count = vectors.size();
    auto* sums = static_cast<Tally*>(scratch(count * (sizeof(Tally) + sizeof(Range))));
    auto* list = reinterpret_cast<Range*>(sums + count);
    device_.upload(list, vectors.data(), count * sizeof(Range));
    checks::compare(precision, y, factor, reference, list, count, sums);
    std::vector<Tally> tallies(count);
    device_.download(tallies.data(), sums, count * sizeof(Tally));
    return tallies;
  }

 private:
  /// Memory that serves until the next call: allocating anew each time would cost milliseconds.
  void* scratch(std::size_t bytes) {
    if (bytes > scratch_bytes_) {
      scratch_ = device_.allocate(bytes);
      scratch_bytes_ = bytes;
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

  void add_map(const SparseMap& map, const Exact* input, Exact* output) {
    std::vector<Buffer> lists;
    const auto keep = [&]<class Item>(const std::vector<Item>& items) {
      return items_of<Item>(lists.emplace_back(upload(items)));
    };
    std::vector<checks::PatternView> patterns;
    patterns.reserve(map.patterns.size());
    for (const Pattern& pattern : map.patterns) {
      patterns.push_back({pattern.rows, keep(pattern.row_starts), keep(pattern.column_indices),
                          keep(pattern.weights)});
    }
    checks::add_transfers(keep(patterns), keep(map.transfers), map.transfers.size(), input, output);
    device_.synchronize();
  }

  Device& device_;
  Buffer scratch_{nullptr, nullptr};
  std::size_t scratch_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Checker> make_gpu_checker(Device& device) {
  return std::make_unique<GpuChecker>(device);
}

}  // namespace cometune::kernels
