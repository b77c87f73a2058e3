#pragma once

#include <map>
#include <string>
#include <vector>

#include "cometune/tuning/profiles/configuration.hpp"

namespace cometune::tuning {

/// A candidate that meets its variant's constraints.
struct Point {
  profiles::Configuration configuration;
  double predicted_seconds = 0;
  bool is_default = false;  ///< its variant's own guess
  bool baseline = false;

  bool is_users() const { return !configuration.digest.empty(); }
  bool is_ours() const { return !baseline && !is_users(); }
};

using Space = std::vector<Point>;

/// The values, as typed, to which knobs are held. "all" stands for those that a search tries.
using Pins = std::map<std::string, std::vector<std::string>>;

struct Scope {
  std::vector<const kernels::Kernel*> variants;
  Pins pins;  ///< each holds for the variants that have its knob
  /// Whether the other knobs take all their values, or only their defaults.
  bool walk_knobs = true;
  /// Whether a user named the variants, so that none is left out for being slow to plan.
  bool are_named = false;
};

/// A kernel that is left out, or some of whose settings are.
struct Omission {
  std::string kernel;
  std::string reason;
};

Point point_of(const kernels::Task& task, const kernels::Candidate& candidate);

/// Reads words such as "threads=128,256". Throws InputError.
Pins read_pins(const std::vector<std::string>& words);

/// The named ones among these variants, or all of them. Throws InputError.
std::vector<const kernels::Kernel*> select_variants(std::vector<const kernels::Kernel*> variants,
                                                    const std::vector<std::string>& names);

/// The points of the scope that meet no objection; perhaps none. Memory is explicit unless it is
/// pinned. `omissions`, if given, gets one for each variant that objects to any. Throws InputError
/// for a pin that no variant can take.
Space make_space(const kernels::Task& task, const Scope& scope,
                 std::vector<Omission>* omissions = nullptr);

/// The same, but no point at all is an InputError that gives the objections.
Space require_space(const kernels::Task& task, const Scope& scope,
                    std::vector<Omission>* omissions = nullptr);

}  // namespace cometune::tuning
