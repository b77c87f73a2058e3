#include <algorithm>
#include <utility>

#include "cometune/solver/response/cuda/records.hpp"
#include "cometune/solver/response/sampler.hpp"

namespace cometune::response {
namespace {

using namespace cuda;

/// Enough for a few million histories a chunk, which hides the wait for the longest of them.
constexpr std::size_t most_chunk_bytes = std::size_t{6} << 30;
constexpr unsigned records_per_crossing = 12;
constexpr unsigned first_chunk_histories = 1 << 16;

class GpuSampler : public Sampler {
 public:
  GpuSampler(const SamplingTask& task, kernels::Device& device)
      : name_(task.type.name), share_(task.share), device_(device) {
    const auto upload = [this](const auto& items) { return copy_to_device(items); };
    const transport::Physics physics(task.type.materials, 1 / task.grid.reference);
    chunk_ = {.mesh = {task.type.shape, task.type.geometry.view(upload), physics.view(upload)},
              .basis = task.basis.view(upload),
              .keys = {task.layout()},
              .batch_layout = task.batch_layout(),
              .ratios = upload(task.ratios())};
    counters_.resize(chunk_.keys.count() * counter_stride);
    chunk_.state = allocate<ChunkState>(1);
    chunk_.counters = allocate<unsigned>(counters_.size());
    chunk_.sums = allocate<double>(task.layout().size());
    chunk_.batch_sums = allocate<double>(batch_count * task.batch_layout().size());

    const std::size_t factors = chunk_.basis.factor_count();
    const std::size_t crossing_bytes =
        sizeof(Crossing) + factors * sizeof(double) + 2 * records_per_crossing * sizeof(Record);
    chunk_.crossing_room = std::min(most_chunk_bytes, device.free_bytes() / 4) / crossing_bytes;
    chunk_.record_room = records_per_crossing * chunk_.crossing_room;
    chunk_.crossings = allocate<Crossing>(chunk_.crossing_room);
    chunk_.factors = allocate<double>(chunk_.crossing_room * factors);
    chunk_.records = allocate<Record>(chunk_.record_room);
    chunk_.sorted = allocate<Record>(chunk_.record_room);
  }

  SourceSums run(const Source& source, const HistoryCounter& count) override {
    SourceSums result{.whole = std::vector<double>(chunk_.keys.layout.size())};
    const std::size_t batch_size = chunk_.batch_layout.size();
    device_.fill(chunk_.sums, 0, result.whole.size() * sizeof(double));
    device_.fill(chunk_.batch_sums, 0, batch_count * batch_size * sizeof(double));

    // How much a history leaves behind depends on its group, so each source finds its own size.
    std::int64_t size = std::min(first_chunk_histories, chunk_.crossing_room / 2);
    chunk_.source = source;
    const std::int64_t end = share_.end(source.histories);
    for (chunk_.first_history = share_.first(source.histories); chunk_.first_history < end;) {
      chunk_.histories = std::clamp<std::int64_t>(size, 1, end - chunk_.first_history);
      const ChunkState state = record();
      if (state.overflowed == 0) {
        tally(state);
        chunk_.first_history += chunk_.histories;
        count(chunk_.histories);
      } else if (chunk_.histories == 1) {
        transport::report_endless_history(name_);
      }
      const double fullness =
          std::max(1.0 * state.records / chunk_.record_room,
                   (1.0 * chunk_.histories + state.exits) / chunk_.crossing_room);
      size = static_cast<std::int64_t>(chunk_.histories *
                                       (state.overflowed == 0 ? 0.85 / fullness : 0.25));
    }

    device_.download(result.whole.data(), chunk_.sums, result.whole.size() * sizeof(double));
    for (int batch = 0; batch < batch_count; ++batch) {
      device_.download(result.batches.emplace_back(batch_size).data(),
                       chunk_.batch_sums + batch * batch_size, batch_size * sizeof(double));
    }
    return result;
  }

 private:
  template <class Item>
  Item* allocate(std::size_t count) {
    return static_cast<Item*>(buffers_.emplace_back(device_.allocate(count * sizeof(Item))).get());
  }

  template <class Item>
  const Item* copy_to_device(const std::vector<Item>& items) {
    Item* copy = allocate<Item>(items.size());
    device_.upload(copy, items.data(), items.size() * sizeof(Item));
    return copy;
  }

  ChunkState record() {
    device_.fill(chunk_.state, 0, sizeof(ChunkState));
    device_.fill(chunk_.counters, 0, counters_.size() * sizeof(unsigned));
    record_histories(chunk_, device_.info().units);
    ChunkState state;
    device_.download(&state, chunk_.state, sizeof state);
    report_if_astray(static_cast<HistoryState>(state.astray), name_, state.stray_position);
    return state;
  }

  void tally(const ChunkState& state) {
    device_.download(counters_.data(), chunk_.counters, counters_.size() * sizeof(unsigned));
    unsigned used = 0;
    for (int key = 0; key < chunk_.keys.count(); ++key) {
      used += std::exchange(counters_[key * counter_stride], used);
    }
    device_.upload(chunk_.counters, counters_.data(), counters_.size() * sizeof(unsigned));
    tally_records(chunk_, state, counters_[chunk_.keys.first_exit() * counter_stride], used);
  }

  std::string name_;
  Share share_;
  kernels::Device& device_;
  std::vector<kernels::Buffer> buffers_;
  std::vector<unsigned> counters_;
  Chunk chunk_;
};

}  // namespace

std::unique_ptr<Sampler> make_gpu_sampler(const SamplingTask& task, kernels::Device& device) {
  return std::make_unique<GpuSampler>(task, device);
}

}  // namespace cometune::response
