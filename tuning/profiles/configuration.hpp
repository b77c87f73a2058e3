#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "cometune/kernels/family/registry.hpp"

namespace cometune::profiles {

/// A knob's value as people and files write it: a number, or the label of a choice.
using KnobValue = std::variant<std::int64_t, std::string>;

/// A candidate by name, which means the same in another process or another build.
struct Configuration {
  std::string kernel;
  int version = 1;
  std::map<std::string, KnobValue> settings;
  std::string digest;  ///< of a user's kernel; empty for one of the build

  auto operator<=>(const Configuration&) const = default;
};

KnobValue value_of(const kernels::Knob& knob, std::int64_t setting);

/// Reads a value as a user types it. Throws InputError if the knob cannot take it.
std::int64_t read_setting(const kernels::Knob& knob, const std::string& text);

Configuration configuration_of(const kernels::VariantInfo& variant,
                               const std::vector<kernels::Knob>& knobs,
                               const kernels::Settings& settings);
Configuration configuration_of(const kernels::Task& task, const kernels::Candidate& candidate);

/// Throws InputError, saying why, if none of `variants` can run the task this way.
kernels::Candidate candidate_of(const kernels::Task& task, const Configuration& configuration,
                                const std::vector<const kernels::Kernel*>& variants);

std::string to_text(const KnobValue& value);

/// Such as "chunked-l1 (columns=32, grid=1056, threads=256)".
std::string describe(const Configuration& configuration);

}  // namespace cometune::profiles
