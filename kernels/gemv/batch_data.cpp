#include "cometune/kernels/gemv/batch_data.hpp"

#include <algorithm>

namespace cometune::kernels {
namespace {

using batch_checks::Finding;

/// Of `count` items, `step` numbers apart.
struct Spacing {
  std::int64_t first = 0;
  std::int64_t step = 0;
  std::int64_t count = 0;
};

Buffer pointers_into(void* buffer, std::size_t number_bytes, Device& device,
                     const std::vector<DirectedBatch>& batches,
                     Spacing (*spacing_of)(const DirectedBatch&)) {
  std::vector<std::byte*> pointers;
  for (const DirectedBatch& batch : batches) {
    const auto [first, step, count] = spacing_of(batch);
    for (std::int64_t item = 0; item < count; ++item) {
      pointers.push_back(static_cast<std::byte*>(buffer) + (first + item * step) * number_bytes);
    }
  }
  const std::size_t bytes = pointers.size() * sizeof(void*);
  Buffer array = device.allocate(bytes);
  device.upload(array.get(), static_cast<const void*>(pointers.data()), bytes);
  return array;
}

Spacing of_matrices(const DirectedBatch& batch) {
  return {batch.offset, batch.step, batch.count};
}

Spacing of_inputs(const DirectedBatch& batch) {
  return {batch.from, batch.terms, batch.products()};
}

Spacing of_outputs(const DirectedBatch& batch) {
  return {batch.to, batch.outputs, batch.products()};
}

template <class Kind>
void run_on_cpu(const Kind& step) {
  constexpr std::int64_t slots = batch_checks::cpu_slots;
  const std::int64_t items = step.items();
#pragma omp parallel for schedule(dynamic)
  for (int slot = 0; slot < slots; ++slot) {
    for (std::int64_t item = items * slot / slots; item < items * (slot + 1) / slots; ++item) {
      step(item, slot);
    }
  }
}

}  // namespace

BatchData::BatchData(Request request, std::uint64_t seed)
    : request_(std::move(request)),
      batches_(directed(request_.batches(), request_.direction())),
      buffers_(request_, seed),
      findings_(request_.device().allocate(batch_checks::gpu_slots * sizeof(Finding))) {
  if (request_.given().by_pointers) {
    const std::size_t bytes = request_.vector_number_bytes();
    x_pointers_ =
        pointers_into(buffers_.x().buffer.get(), bytes, request_.device(), batches_, of_inputs);
    y_pointers_ = pointers_into(buffers_.y(), bytes, request_.device(), batches_, of_outputs);
  }
}

void BatchData::run(const batch_checks::Step& step) const {
  if (is_on_gpu()) {
    batch_checks::run_on_gpu(step);
  } else {
    std::visit([](const auto& kind) { run_on_cpu(kind); }, step);
  }
}

batch_checks::Parts BatchData::matrix_parts() const {
  return {buffers_.matrices().buffer.get(), request_.given().numbers, request_.precision()};
}

batch_checks::Parts BatchData::vector_parts(void* data) const {
  const Numbers numbers = request_.given().numbers;
  return {data, has_short_matrices(numbers) ? Numbers::real : numbers, request_.precision()};
}

const void* BatchData::matrices() const {
  return x_pointers_ ? matrix_pointers_.at(buffers_.memory()).get() : matrix_parts().data;
}

void BatchData::fill(DataKind kind) {
  // 20 doublings either way are 12 decades, which is more than FP16 has.
  const int octaves = kind == DataKind::scaled ? 20 : 0;
  const int matrix_octaves = request_.given().numbers == Numbers::fp16 ? octaves / 4 : octaves;
  const std::int64_t run_length = is_on_gpu() ? 8 : 4096;
  const std::int64_t width = matrix_parts().width();
  const bool needs_matrices = std::exchange(buffers_.matrices().kind, kind) != kind;
  const bool needs_x = std::exchange(buffers_.x().kind, kind) != kind;
  for (const DirectedBatch& batch : batches_) {
    if (needs_matrices) {
      run(batch_checks::Fill{.buffer = matrix_parts(),
                             .offset = width * batch.offset,
                             .length = width * batch.line_length(),
                             .lines = batch.lines(),
                             .leading_dimension = width * batch.leading_dimension,
                             .step = width * batch.step,
                             .count = batch.count,
                             .recipe = buffers_.matrix_recipe(kind),
                             .octaves = matrix_octaves,
                             .run = run_length});
    }
    if (needs_x) {
      run(batch_checks::Fill{.buffer = vector_parts(buffers_.x().buffer.get()),
                             .offset = width * batch.from,
                             .length = width * batch.terms,
                             .step = width * batch.terms,
                             .count = batch.products(),
                             .recipe = buffers_.input_recipe(kind),
                             .octaves = octaves,
                             .run = run_length});
    }
  }
}

double BatchData::affordable_share(bool is_thorough) const {
  // To keep and compare an output costs about as much as this many flops of the reference.
  constexpr double flops_per_output = 256;
  const double affordable = is_on_gpu() ? 4e9 : 5e7 * request_.device().info().units;
  const double needed = request_.work().flops + flops_per_output * request_.given().y_size;
  return std::min(1.0, (is_thorough ? 10 : 1) * affordable / needed);
}

BatchData::Answer BatchData::answer_for(double share) const {
  std::vector<batch_checks::Sample> samples;
  std::vector<std::int64_t> starts{0};
  for (const DirectedBatch& batch : batches_) {
    const auto wanted = static_cast<std::int64_t>(share * batch.products());
    samples.push_back({batch, std::min(std::max<std::int64_t>(wanted, 2), batch.products())});
    starts.push_back(starts.back() + samples.back().size * batch.outputs * matrix_parts().width());
  }
  Buffer exact = request_.device().allocate(starts.back() * sizeof(Exact));
  for (std::size_t index = 0; index < samples.size(); ++index) {
    samples[index].exact = static_cast<Exact*>(exact.get()) + starts[index];
    run(batch_checks::Multiply{samples[index], matrix_parts(),
                               vector_parts(buffers_.x().buffer.get())});
  }
  return {std::move(exact), std::move(samples), share};
}

void BatchData::load(DataKind kind, Memory memory, bool is_thorough) {
  buffers_.use(memory);
  if (x_pointers_ && !matrix_pointers_.contains(memory)) {
    matrix_pointers_.emplace(memory,
                             pointers_into(matrix_parts().data, request_.matrix_number_bytes(),
                                           request_.device(), batches_, of_matrices));
  }
  fill(kind);
  const double share = affordable_share(is_thorough);
  if (const auto known = answers_.find(kind);
      known == answers_.end() || known->second.share < share) {
    answers_.insert_or_assign(kind, answer_for(share));
  }
  request_.device().synchronize();
}

Deviation BatchData::check(double factor) {
  std::vector<Finding> findings(is_on_gpu() ? batch_checks::gpu_slots : batch_checks::cpu_slots);
  const std::size_t bytes = findings.size() * sizeof(Finding);
  auto* slots = static_cast<Finding*>(findings_.get());
  const batch_checks::Parts y = vector_parts(buffers_.y());
  request_.device().fill(slots, 0, bytes);
  run(batch_checks::RequireFinite{y, y.width() * request_.given().y_size, slots});
  for (const batch_checks::Sample& sample : answers_.at(buffers_.x().kind.value()).samples) {
    run(batch_checks::Compare{sample, y, factor, slots});
  }
  request_.device().download(findings.data(), slots, bytes);
  Finding all;
  for (const Finding& finding : findings) {
    all = {std::max(all.squared_error, finding.squared_error), all.bias + finding.bias,
           all.vectors + finding.vectors};
  }
  if (!std::isfinite(all.squared_error)) {
    return {HUGE_VAL, HUGE_VAL};
  }
  return {std::sqrt(all.squared_error), all.bias / std::max(all.vectors, 1.0)};
}

}  // namespace cometune::kernels
