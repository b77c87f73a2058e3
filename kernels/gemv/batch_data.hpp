#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "cometune/kernels/gemv/batch_checks.hpp"
#include "cometune/kernels/gemv/trial_buffers.hpp"

namespace cometune::kernels {

/// What TrialData is for a list of products, for a regular workload. The host's work does not grow
/// with the counts.
class BatchData {
 public:
  BatchData(Request request, std::uint64_t seed);

  /// The right answer is worked out for as many products as is cheap, and with `is_thorough` for
  /// ten times as many.
  void load(DataKind kind, Memory memory, bool is_thorough = false);
  void distrust() { buffers_.distrust(); }

  /// As a plan takes them.
  const void* matrices() const;
  const void* x() const { return x_pointers_ ? x_pointers_->get() : buffers_.x().buffer.get(); }
  void* y() const { return y_pointers_ ? y_pointers_->get() : buffers_.y(); }

  void poison_output() { buffers_.poison_output(); }
  bool margins_are_intact() const { return buffers_.margins_are_intact(); }
  Deviation check(double factor = 1);

 private:
  struct Answer {
    Buffer exact;
    std::vector<batch_checks::Sample> samples;  ///< by batch
    double share = 0;
  };

  void run(const batch_checks::Step& step) const;
  bool is_on_gpu() const { return request_.device().info().kind == DeviceKind::cuda; }
  batch_checks::Parts matrix_parts() const;
  batch_checks::Parts vector_parts(void* data) const;
  void fill(DataKind kind);
  Answer answer_for(double share) const;
  double affordable_share(bool is_thorough) const;

  Request request_;
  std::vector<DirectedBatch> batches_;
  TrialBuffers buffers_;
  Buffer findings_;
  std::map<DataKind, Answer> answers_;
  std::map<Memory, Buffer> matrix_pointers_;
  std::optional<Buffer> x_pointers_;
  std::optional<Buffer> y_pointers_;
};

}  // namespace cometune::kernels
