#include "cometune/tuning/profiles/choice.hpp"

#include <cstdlib>

#include "cometune/kernels/error.hpp"
#include "cometune/kernels/registry.hpp"

namespace cometune::profiles {

std::string_view name_of(Match match) {
  switch (match) {
    case Match::exact:
      return "exact";
    case Match::nearest:
      return "nearest";
    case Match::cost_model:
      break;
  }
  return "default";
}

Choice choose_kernel(const kernels::Request& request, const std::filesystem::path& /*cache*/) {
  return {.candidate = kernels::default_candidate(request),
          .reason = "no profile fits, so the cost model chose"};
}

std::filesystem::path default_cache() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value == nullptr ? "" : value);
  };
  if (!variable("COMETUNE_CACHE").empty()) {
    return variable("COMETUNE_CACHE");
  }
  // The XDG specification has relative paths ignored.
  if (variable("XDG_CACHE_HOME").is_absolute()) {
    return variable("XDG_CACHE_HOME") / "cometune";
  }
  if (variable("HOME").empty()) {
    throw InputError("there is no home folder for the cache; give --cache or set COMETUNE_CACHE");
  }
  return variable("HOME") / ".cache" / "cometune";
}

}  // namespace cometune::profiles
