#pragma once

#include <memory>
#include <string_view>

#include "cometune/kernels/family/registry.hpp"
#include "cometune/kernels/plan.hpp"
#include "cometune/kernels/schedule.hpp"

namespace cometune::kernels {

/// The family of batched matrix-vector products.
const Family& gemv_family();

/// A task of that family: a valid workload, a device and an accuracy class. Cheap to copy; a plan
/// keeps a copy, so the caller's workload need not outlive it.
class Request : public Task {
 public:
  /// Throws InputError if the workload is not valid.
  Request(Workload workload, std::shared_ptr<Device> device, Accuracy accuracy);
  explicit Request(const Task& task);

  const Workload& workload() const;

  /// Made on first use, and shared by all copies of this request.
  const Schedule& schedule(Direction direction, Fuse fuse) const;
};

/// A kernel for batched products, with its knobs and their constraints.
using Variant = VariantOf<Request, Plan>;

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
