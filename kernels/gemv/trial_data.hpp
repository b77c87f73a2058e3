#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "cometune/kernels/gemv/checker.hpp"
#include "cometune/kernels/variant.hpp"

namespace cometune::kernels {

/// A trial's own matrices, x and y for one request, and the right answers. A caller's buffers
/// are never involved.
class TrialData {
 public:
  TrialData(Request request, std::uint64_t seed);

  /// Makes the buffers hold this kind of data, and works out the right answer if that is not yet
  /// known: for every output vector, or for as many as is cheap. The same kind always gives the
  /// same numbers at the same addresses.
  void load(DataKind kind, Memory memory, bool every_output = false);

  /// After a plan has misbehaved, the buffers may hold anything.
  void distrust();

  const void* matrices() const { return matrices_.at(memory_).buffer.get(); }
  const void* x() const { return x_.buffer.get(); }
  void* y() const;

  /// Fills y, and a margin on either side, with NaN.
  void poison_output();

  /// How far `factor` · y is from the right answer for the data loaded last.
  Deviation check(double factor = 1);

  /// Whether the margins of y are as `poison_output` left them.
  bool margins_are_intact();

 private:
  struct Filled {
    Buffer buffer;
    std::optional<DataKind> kind;
  };
  struct Answer {
    Buffer exact;
    std::vector<bool> complete;  ///< for each output vector
  };

  Filled allocate(std::int64_t numbers, Memory memory);
  void fill(Filled& filled, std::vector<Patch> patches, DataKind kind, Recipe recipe);
  std::size_t bytes(std::int64_t numbers) const;

  Request request_;
  std::unique_ptr<Checker> checker_;
  std::uint32_t key_;
  std::vector<Patch> matrix_patches_;
  std::vector<Patch> input_patches_;
  std::vector<Range> outputs_;
  std::map<Memory, Filled> matrices_;
  Filled x_;
  Buffer y_;
  std::map<DataKind, Answer> answers_;
  Memory memory_ = Memory::explicit_copies;
};

}  // namespace cometune::kernels
