#include "cometune/solver/transport/edit_counter.hpp"

#include <algorithm>
#include <utility>

namespace cometune::transport {

EditCounter::EditCounter(const CoreTables& core, Device& device, int populations)
    : device_(device),
      populations_(populations),
      follows_lineages_(core.materials().has_kinetics()),
      collision_rows_(std::ssize(core.materials().all()) * core.rows().groups),
      collisions_(device.allocate(populations * collision_rows_ * sizeof(std::int64_t))),
      halfway_(populations),
      growth_(populations) {
  device_.fill(collisions_.get(), 0, populations * collision_rows_ * sizeof(std::int64_t));
}

EditArrays EditCounter::prepare(int size) {
  const int counting = (size + edit_stride - 1) / edit_stride;
  counted_histories_ += counting;
  EditArrays arrays{static_cast<std::int64_t*>(collisions_.get()), collision_rows_};
  if (!follows_lineages_) {
    return arrays;
  }
  if (size != size_) {
    const std::size_t histories = std::size_t{1} * populations_ * size;
    lifetimes_ = device_.allocate(histories * sizeof(float));
    device_.fill(lifetimes_.get(), 0, histories * sizeof(float));
    for (Buffer& buffer : lineages_) {
      buffer = device_.allocate(histories * sizeof(Lineage));
    }
    size_ = size;
    age_ = 0;
  }
  age_ = age_ % block_generations + 1;
  std::swap(lineages_[0], lineages_[1]);
  arrays.lifetimes = static_cast<float*>(lifetimes_.get());
  arrays.lineages = static_cast<Lineage*>(lineages_[0].get());
  arrays.ancestors = age_ > 1 ? static_cast<const Lineage*>(lineages_[1].get()) : nullptr;
  return arrays;
}

void EditCounter::count_lineages() {
  if (!follows_lineages_ || age_ % (block_generations / 2) != 0) {
    return;
  }
  std::vector<Lineage> lineages(std::size_t{1} * populations_ * size_);
  device_.download(lineages.data(), lineages_[0].get(), lineages.size() * sizeof(Lineage));
  std::vector<Growth> means(populations_);
  for (std::size_t index = 0; index < lineages.size(); ++index) {
    means[index / size_].delayed += double{lineages[index].delayed} / size_;
    means[index / size_].seconds += double{lineages[index].seconds} / size_;
  }
  if (age_ < block_generations) {
    halfway_ = std::move(means);
    return;
  }
  for (int population = 0; population < populations_; ++population) {
    growth_[population].delayed += means[population].delayed - halfway_[population].delayed;
    growth_[population].seconds += means[population].seconds - halfway_[population].seconds;
  }
  ++blocks_;
}

std::vector<EditCounts> EditCounter::counts() const {
  std::vector<std::int64_t> quanta(populations_ * collision_rows_);
  device_.download(quanta.data(), collisions_.get(), quanta.size() * sizeof(std::int64_t));
  const int generations = std::max(blocks_, 1) * block_generations / 2;
  std::vector<EditCounts> counts;
  counts.reserve(growth_.size());
  for (const Growth& growth : growth_) {
    counts.push_back(
        {.beta = growth.delayed / generations, .lifetime = growth.seconds / generations});
  }
  for (std::size_t index = 0; index < quanta.size(); ++index) {
    counts[index / collision_rows_].collisions.push_back(
        quantum * static_cast<double>(quanta[index]) / counted_histories_);
  }
  return counts;
}

}  // namespace cometune::transport
