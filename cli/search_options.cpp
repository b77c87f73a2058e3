#include "search_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cometune/base/error.hpp"
#include "command.hpp"

namespace cometune::cli {

void SearchOptions::declare(Arguments& arguments) {
  arguments.list("--kernel", "NAME,...", kernels, "Only these kernels; `cometune info` lists them");
  arguments.option("--knob", "NAME=VALUE,...", knobs,
                   "Hold a knob to these values, or to 'all' of its own; may be repeated");
  arguments.choice("--memory", {"explicit", "unified"}, memories,
                   "GPU memory treatments (default: explicit alone)");
  arguments.flag("--cold", cold, "Flush the device's cache before every sample");
  arguments.flag("--fresh", fresh, "Forget the evaluations that earlier runs journalled");
  arguments.option("--seed", "N", seed, "Of the data and the search (default: 1)");
  arguments.option(
      "--timeout", "SECONDS", timeout,
      "Call a kernel hung after this long (default: 10, and more for large workloads)");
}

tuning::Scope SearchOptions::scope(const Variants& variants) const {
  tuning::Scope scope{tuning::select_variants(variants, kernels), tuning::read_pins(knobs)};
  scope.are_named = !kernels.empty();
  if (!memories.empty() && scope.pins.contains("memory")) {
    throw InputError("--memory and --knob memory=... say the same thing; give one of them");
  }
  if (std::ranges::count(memories, "unified") > 0) {
    if (variants.empty() || variants[0]->info().device == DeviceKind::cpu) {
      throw InputError("--memory unified needs a GPU");
    }
    scope.pins["memory"] = memories;
  }
  return scope;
}

tuning::WorkerOptions SearchOptions::worker() const {
  if (timeout && *timeout <= 0) {
    throw InputError("--timeout must be more than 0 seconds");
  }
  return {.files = registry().files(), .timeout_seconds = timeout.value_or(0), .seed = seed};
}

tuning::SessionOptions SearchOptions::session(const CommonOptions& common) const {
  Context context = common.context();
  context.reporter.warn = warn_from_this_rank;
  return {.context = context,
          .registry = &registry(),
          .cold = cold,
          .fresh = fresh,
          .command = command_line()};
}

void require_seconds(const char* option, double seconds) {
  if (seconds < 0) {
    throw InputError(fmt::format("{} takes a number of seconds, not {}", option, seconds));
  }
}

}  // namespace cometune::cli
