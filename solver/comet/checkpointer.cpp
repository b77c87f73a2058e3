#include "cometune/solver/comet/checkpointer.hpp"

#include <fmt/format.h>

#include <optional>
#include <stdexcept>

namespace cometune::comet {

void Checkpointer::keep_if_due(const std::function<Restart()>& make) {
  // The ranks' clocks differ, and all must decide alike.
  if (!settings_.checkpoints ||
      domain_.comm().largest(since_last_.seconds()) < settings_.checkpoints->seconds) {
    return;
  }
  std::optional<Restart> made;
  try {
    made = make();
    if (domain_.comm().leads()) {
      Outputs outputs(settings_.checkpoints->writer);
      write_restart(outputs.stage(settings_.checkpoints->file).path(), domain_.problem(), *made);
      outputs.commit();
    }
  } catch (const std::runtime_error& error) {
    // The other ranks would wait for ever for the share of one that could not make it.
    if (!made && !domain_.is_whole()) {
      throw;
    }
    settings_.context.reporter.warn(fmt::format("no checkpoint was written: {}", error.what()));
  }
  since_last_ = {};
}

}  // namespace cometune::comet
