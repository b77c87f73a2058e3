#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "cometune/kernels/family/registry.hpp"
#include "cometune/kernels/plan.hpp"
#include "cometune/kernels/schedule.hpp"

namespace cometune::kernels {

/// The family of batched matrix-vector products.
const Family& gemv_family();

/// Listing this many takes a few hundredths of a second.
inline constexpr std::int64_t most_listed_products = 1 << 18;

/// A task of that family: a valid workload, a device and an accuracy class. Cheap to copy; a plan
/// keeps a copy, so the caller's workload need not outlive it.
class Request : public Task {
 public:
  /// Throws InputError if the workload is not valid.
  Request(Workload workload, std::shared_ptr<Device> device, Accuracy accuracy);
  explicit Request(const Task& task);

  /// The workload as it was given.
  const Workload& given() const;

  /// Variants see only column-major matrices. To them a row-major workload is the transposed
  /// direction of a column-major one, and that is then the direction for which they are chosen.
  const Workload& workload() const;
  Direction direction() const;

  /// That workload's batches; none unless it is regular.
  const std::vector<Batch>& batches() const;

  /// That workload with its batches written out, on first use.
  const Workload& listed() const;

  std::size_t matrix_number_bytes() const;
  std::size_t vector_number_bytes() const;

  /// A lone batch of more than `most_listed_products` is cut into equal pieces of its matrices or,
  /// if it has only one, of its vectors. This is the first. Any other request is its own piece.
  const Request& piece() const;

  /// What is left of such a batch after its whole pieces, as if the buffers began there.
  std::optional<Request> rest() const;

  /// For the transposed operator, on the same matrices.
  Request transposed() const;

  /// Made on first use, and shared by all copies of this request.
  const Schedule& schedule(Direction direction, Fuse fuse) const;
};

/// A kernel for batched products, with its knobs and their constraints.
using Variant = VariantOf<Request, Plan>;

/// A variant that works from a list of all products, which takes a while to make for many.
class ListVariant : public Variant {
 public:
  std::string why_left_out(const Task& task) const override;

  /// Why no such variant can serve the request; empty if they can.
  static std::string list_objection(const Request& request);
};

/// Declares and calls `const Variant* function()`, so that a list of variants needs no headers.
#define COMETUNE_VARIANT(function)    \
  [] {                                \
    extern const Variant* function(); \
    return function();                \
  }()

/// Null if this build has no variant of that name.
const Variant* find_variant(std::string_view name);

/// Throws as `require_runnable` does.
std::unique_ptr<Plan> make_plan(const Request& request, const Candidate& candidate);

}  // namespace cometune::kernels
