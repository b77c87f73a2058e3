#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cometune/base/context.hpp"
#include "cometune/kernels/family/registry.hpp"

namespace cometune::profiles {

enum class Match { exact, nearest, cost_model };

/// "exact", "nearest" or "default".
std::string_view name_of(Match match);

/// The kernel to run for a task, and why.
struct Choice {
  kernels::Candidate candidate;
  Match match = Match::cost_model;
  std::string reason;                   ///< one sentence for the user
  std::filesystem::path profile;        ///< empty without one
  std::vector<std::string> warnings;    ///< about profiles that had to be passed over
  std::vector<std::string> considered;  ///< a line for each profile: why it was or was not taken
  /// An application and its share of an update, as measured; only an exact profile knows.
  std::optional<double> seconds;
};

/// The exact profile in the cache or among the shipped ones, else the nearest compatible one, else
/// the cost model's default. The exact profiles of the registry's users' kernels come before all
/// those, the fastest first. A bad profile gives a warning, never an exception, and loads no code.
Choice choose_kernel(const kernels::Task& task, const Context& context,
                     const kernels::Registry& registry = kernels::default_registry());

/// The same in the default context.
Choice choose_kernel(const kernels::Task& task, const std::filesystem::path& cache);

/// $COMETUNE_CACHE, else the XDG cache folder's "cometune".
std::filesystem::path default_cache();

}  // namespace cometune::profiles
