#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "cometune/kernels/gemv/random_data.hpp"
#include "cometune/kernels/variant.hpp"

namespace cometune::kernels {

/// A trial's own matrices, x and y. A caller's buffers are never involved.
class TrialBuffers {
 public:
  /// What lies between its matrices or vectors stays NaN, and must not reach a result.
  struct Filled {
    Buffer buffer;
    mutable std::optional<DataKind> kind;  ///< that it holds
  };

  /// Throws OutOfMemory. The request must outlive this.
  TrialBuffers(const Request& request, std::uint64_t seed);

  /// From now on the matrices are in that kind of memory.
  void use(Memory memory);
  Memory memory() const { return memory_; }

  const Filled& matrices() const { return matrices_.at(memory_); }
  const Filled& x() const { return x_; }
  void* y() const;

  std::uint32_t key() const { return key_; }
  Recipe matrix_recipe(DataKind kind) const;
  Recipe input_recipe(DataKind kind) const;

  /// After a plan has misbehaved, the buffers may hold anything.
  void distrust();

  /// Fills y, and a margin on either side, with NaN.
  void poison_output();

  /// Whether the margins of y are as `poison_output` left them.
  bool margins_are_intact() const;

 private:
  Buffer allocate(std::size_t bytes, Memory memory) const;
  std::size_t y_bytes() const { return request_.given().y_size * request_.vector_number_bytes(); }

  const Request& request_;
  std::uint32_t key_;
  std::map<Memory, Filled> matrices_;
  Filled x_;
  Buffer y_;
  Memory memory_ = Memory::explicit_copies;
};

}  // namespace cometune::kernels
