#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "cometune/kernels/gemv/checker.hpp"
#include "cometune/kernels/gemv/trial_buffers.hpp"

namespace cometune::kernels {

/// The data and the right answers for a workload that lists its products.
class TrialData {
 public:
  TrialData(Request request, std::uint64_t seed);

  /// Makes the buffers hold this kind of data, and works out the right answer if that is not yet
  /// known: for every output vector, or for as many as is cheap. The same kind always gives the
  /// same numbers at the same addresses.
  void load(DataKind kind, Memory memory, bool every_output = false);
  void distrust() { buffers_.distrust(); }

  const void* matrices() const { return buffers_.matrices().buffer.get(); }
  const void* x() const { return buffers_.x().buffer.get(); }
  void* y() const { return buffers_.y(); }

  void poison_output() { buffers_.poison_output(); }
  bool margins_are_intact() const { return buffers_.margins_are_intact(); }

  /// How far `factor` · y is from the right answer for the data loaded last.
  Deviation check(double factor = 1);

 private:
  struct Answer {
    Buffer exact;
    std::vector<bool> complete;  ///< for each output vector
  };

  void fill(const TrialBuffers::Filled& filled, std::vector<Patch> patches, DataKind kind,
            Recipe recipe);

  Request request_;
  std::unique_ptr<Checker> checker_;
  TrialBuffers buffers_;
  std::vector<Patch> matrix_patches_;
  std::vector<Patch> input_patches_;
  std::vector<Range> outputs_;
  std::map<DataKind, Answer> answers_;
};

}  // namespace cometune::kernels
