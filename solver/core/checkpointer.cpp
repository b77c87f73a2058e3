#include "cometune/solver/core/checkpointer.hpp"

#include <fmt/core.h>

#include <optional>

#include "cometune/kernels/error.hpp"

namespace cometune::core {

void Checkpointer::keep_if_due(const std::function<Restart()>& make) {
  const double waited = std::chrono::duration<double>(Clock::now() - last_).count();
  // The ranks' clocks differ, and all must decide alike.
  if (!settings_.checkpoints || part_.team().largest(waited) < settings_.checkpoints->seconds) {
    return;
  }
  std::optional<Restart> made;
  try {
    made = make();
    if (part_.team().leads()) {
      write_restart(settings_.checkpoints->file, part_.problem(), *made);
    }
  } catch (const Failure& error) {
    // The other ranks would wait for ever for the share of one that could not make it.
    if (!made && !part_.is_whole()) {
      throw;
    }
    settings_.reporter.warn(fmt::format("no checkpoint was written: {}", error.what()));
  }
  last_ = Clock::now();
}

}  // namespace cometune::core
