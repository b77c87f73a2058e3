#include "cometune/harness/measurement.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "cometune/base/error.hpp"
#include "cometune/harness/statistics.hpp"

namespace cometune::harness {
namespace {

constexpr std::array outcome_names{"measured",      "dropped", "inaccurate", "failed",
                                   "out-of-memory", "crashed", "hung"};

}  // namespace

double Measurement::total_seconds(std::int64_t applications_per_update) const {
  if (samples.empty()) {
    return unlimited;
  }
  return median(samples) +
         (applications_per_update > 0 ? update_seconds / applications_per_update : 0);
}

std::string name_of(Outcome outcome) {
  return outcome_names.at(static_cast<std::size_t>(outcome));
}

Outcome parse_outcome(const std::string& name) {
  const auto* found = std::ranges::find(outcome_names, name);
  if (found == outcome_names.end()) {
    throw InputError("'" + name + "' is not an outcome");
  }
  return static_cast<Outcome>(found - outcome_names.begin());
}

std::vector<std::string> throttling_reasons(std::uint64_t bits) {
  // NVML's nvmlClocksEventReason masks, less those that only say the GPU is idle or set slower.
  constexpr std::array<std::pair<std::uint64_t, const char*>, 5> reasons{
      {{0x04, "power cap"},
       {0x08, "hardware slowdown"},
       {0x20, "temperature"},
       {0x40, "hardware temperature limit"},
       {0x80, "power brake"}}};
  std::vector<std::string> names;
  for (const auto& [mask, name] : reasons) {
    if ((bits & mask) != 0) {
      names.emplace_back(name);
    }
  }
  return names;
}

}  // namespace cometune::harness
