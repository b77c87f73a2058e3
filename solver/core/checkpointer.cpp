#include "cometune/solver/core/checkpointer.hpp"

#include <fmt/core.h>

#include <optional>
#include <stdexcept>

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
      profiles::Outputs outputs(settings_.checkpoints->writer);
      write_restart(outputs.stage(settings_.checkpoints->file).path(), part_.problem(), *made);
      outputs.commit();
    }
  } catch (const std::runtime_error& error) {
    // The other ranks would wait for ever for the share of one that could not make it.
    if (!made && !part_.is_whole()) {
      throw;
    }
    settings_.reporter.warn(fmt::format("no checkpoint was written: {}", error.what()));
  }
  last_ = Clock::now();
}

}  // namespace cometune::core
