#include "cometune/kernels/gemv/trial_data.hpp"

#include <algorithm>
#include <cmath>

#include "cometune/kernels/gemv/patches.hpp"
#include "cometune/kernels/reference.hpp"

namespace cometune::kernels {

TrialData::TrialData(Request request, std::uint64_t seed)
    : request_(std::move(request)),
      checker_(request_.device().info().kind == DeviceKind::cpu
                   ? make_cpu_checker(request_.device())
                   : make_gpu_checker(request_.device())),
      buffers_(request_, seed),
      matrix_patches_(matrix_patches(request_.workload(), scramble(buffers_.key() + 1))),
      input_patches_(input_patches(request_.given(), scramble(buffers_.key() + 2))),
      outputs_(output_vectors(request_.workload(), request_.direction())) {}

void TrialData::fill(const TrialBuffers::Filled& filled, std::vector<Patch> patches, DataKind kind,
                     Recipe recipe) {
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
  const Workload& workload = request_.given();
  buffers_.use(memory);
  fill(buffers_.matrices(), matrix_patches_, kind, buffers_.matrix_recipe(kind));
  fill(buffers_.x(), input_patches_, kind, buffers_.input_recipe(kind));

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
    answer.complete.push_back(
        index == 0 || index + 1 == outputs_.size() ||
        draw<double>({.key = scramble(buffers_.input_recipe(kind).key)}, index) <= share);
    if (answer.complete.back()) {
      wanted.push_back(outputs_[index]);
    }
  }
  checker_->compute_reference(request_, matrices(), x(), wanted,
                              static_cast<Exact*>(answer.exact.get()));
  answers_.emplace(kind, std::move(answer));
}

Deviation TrialData::check(double factor) {
  const Answer& answer = answers_.at(buffers_.x().kind.value());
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
