#include "cometune/kernels/gemv/trial_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cometune/base/error.hpp"
#include "cometune/kernels/gemv/patches.hpp"
#include "cometune/kernels/reference.hpp"

namespace cometune::kernels {
namespace {

constexpr unsigned char poison = 0xff;  // NaN, as a float and as a double
constexpr std::size_t margin_bytes = 4096;

}  // namespace

TrialData::TrialData(Request request, std::uint64_t seed)
    : request_(std::move(request)),
      checker_(request_.device().info().kind == DeviceKind::cpu
                   ? make_cpu_checker(request_.device())
                   : make_gpu_checker(request_.device())),
      key_(scramble(scramble(seed >> 32) + static_cast<std::uint32_t>(seed))),
      matrix_patches_(matrix_patches(request_.workload(), scramble(key_ + 1))),
      input_patches_(input_patches(request_.workload(), scramble(key_ + 2))),
      outputs_(output_vectors(request_.workload(), Direction::forward)),
      x_(allocate(request_.workload().x_size, Memory::explicit_copies)),
      y_(request_.device().allocate(bytes(request_.workload().y_size) + 2 * margin_bytes)) {}

std::size_t TrialData::bytes(std::int64_t numbers) const {
  return numbers * bytes_per_number(request_.precision());
}

TrialData::Filled TrialData::allocate(std::int64_t numbers, Memory memory) {
  if (bytes(numbers) > request_.device().free_bytes()) {
    throw OutOfMemory(fmt::format(
        "{} needs a buffer of {:.3g} GB, and {} has {:.3g} GB free", request_.workload().name,
        bytes(numbers) / 1e9, request_.device().info().name, request_.device().free_bytes() / 1e9));
  }
  // What lies between the matrices or the vectors stays NaN, and must not reach a result.
  Filled filled{request_.device().allocate(bytes(numbers), memory)};
  request_.device().fill(filled.buffer.get(), poison, bytes(numbers));
  return filled;
}

void TrialData::fill(Filled& filled, std::vector<Patch> patches, DataKind kind, Recipe recipe) {
  if (filled.kind == kind) {
    return;
  }
  if (kind != DataKind::scaled) {
    for (Patch& patch : patches) {
      patch.scale = 1;
    }
  }
  checker_->generate(request_.precision(), filled.buffer.get(), patches, recipe);
  filled.kind = kind;
}

void TrialData::load(DataKind kind, Memory memory, bool every_output) {
  const Workload& workload = request_.workload();
  if (!matrices_.contains(memory)) {
    matrices_.emplace(memory, allocate(workload.matrices_size, memory));
  }
  memory_ = memory;
  const std::uint32_t key = key_ + 16 * (1 + static_cast<std::uint32_t>(kind));
  const bool mixed_signs = kind != DataKind::positive;
  fill(matrices_.at(memory), matrix_patches_, kind, {scramble(key), mixed_signs});
  fill(x_, input_patches_, kind, {scramble(key + 1), mixed_signs, kind == DataKind::scaled});

  const auto known = answers_.find(kind);
  if (known != answers_.end()) {
    if (!every_output || std::ranges::count(known->second.complete, false) == 0) {
      return;
    }
    answers_.erase(known);
  }
  const double share =
      every_output ? HUGE_VAL : checker_->affordable_flops() / count_flops(workload);
  Answer answer{request_.device().allocate(workload.y_size * sizeof(Exact))};
  std::vector<Range> wanted;
  for (std::size_t index = 0; index < outputs_.size(); ++index) {
    // Kernels go wrong at their edges, so the two ends are always among the chosen.
    answer.complete.push_back(index == 0 || index + 1 == outputs_.size() ||
                              draw<double>({.key = scramble(key + 2)}, index) <= share);
    if (answer.complete.back()) {
      wanted.push_back(outputs_[index]);
    }
  }
  checker_->compute_reference(workload, request_.precision(), matrices(), x(), wanted,
                              static_cast<Exact*>(answer.exact.get()));
  answers_.emplace(kind, std::move(answer));
}

void TrialData::distrust() {
  x_.kind.reset();
  for (auto& [memory, filled] : matrices_) {
    filled.kind.reset();
  }
}

void* TrialData::y() const {
  return static_cast<char*>(y_.get()) + margin_bytes;
}

void TrialData::poison_output() {
  request_.device().fill(y_.get(), poison, bytes(request_.workload().y_size) + 2 * margin_bytes);
}

bool TrialData::margins_are_intact() {
  std::array<unsigned char, 2 * margin_bytes> margins{};
  request_.device().download(margins.data(), y_.get(), margin_bytes);
  request_.device().download(margins.data() + margin_bytes,
                             static_cast<char*>(y()) + bytes(request_.workload().y_size),
                             margin_bytes);
  return std::ranges::all_of(margins, [](unsigned char byte) { return byte == poison; });
}

Deviation TrialData::check(double factor) {
  const Answer& answer = answers_.at(x_.kind.value());
  const std::vector<Tally> tallies = checker_->compare(
      request_.precision(), y(), factor, static_cast<const Exact*>(answer.exact.get()), outputs_);
  Deviation deviation;
  std::int64_t counted = 0;
  for (std::size_t index = 0; index < tallies.size(); ++index) {
    const Tally& tally = tallies[index];
    // A vector that was not chosen must still have been written, and one that no product
    // reaches must be exactly zero.
    const bool known = answer.complete[index];
    if (!std::isfinite(tally.squared_error) ||
        (known && tally.magnitude == 0 && tally.squared_error > 0)) {
      return {HUGE_VAL, HUGE_VAL};
    }
    if (known && tally.magnitude > 0) {
      deviation.error =
          std::max(deviation.error, std::sqrt(tally.squared_error / tally.squared_magnitude));
      deviation.bias += tally.error / tally.magnitude;
      ++counted;
    }
  }
  deviation.bias /= std::max<std::int64_t>(counted, 1);
  return deviation;
}

}  // namespace cometune::kernels
