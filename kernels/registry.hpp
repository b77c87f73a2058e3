#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cometune/kernels/variant.hpp"

namespace cometune::kernels {

/// Every variant of this build for one kind of device.
std::vector<const Variant*> variants_for(DeviceKind kind);

/// Null if this build has no variant of that name.
const Variant* find_variant(std::string_view name);

/// A baseline's long FP32 sums can miss the `fp32` class, so there it runs only where it was
/// checked.
constexpr bool may_run_unverified(bool is_baseline, Accuracy accuracy) {
  return !is_baseline || accuracy != Accuracy::fp32;
}

/// Of the variants that may run unverified, the one that the cost model expects to be fastest, at
/// its default settings.
Candidate default_candidate(const Request& request);

/// Throws InputError for an unknown or missing knob, or with the variant's objection.
std::unique_ptr<Plan> make_plan(const Request& request, const Candidate& candidate);

/// Such as "chunked-l1 (columns=32, grid=1056, threads=256)".
std::string describe(const Request& request, const Candidate& candidate);

}  // namespace cometune::kernels
