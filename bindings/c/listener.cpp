#include "cometune/bindings/c/listener.hpp"

#include <algorithm>
#include <atomic>
#include <memory>

#include "cometune/base/stopwatch.hpp"

namespace cometune::bindings {

void Listener::set(cometune_listener function, void* data) {
  const std::lock_guard lock(mutex_);
  function_ = function;
  data_ = data;
}

void Listener::tell(cometune_event event, const std::string& text, double fraction) {
  const std::lock_guard lock(mutex_);
  if (function_ != nullptr) {
    function_(event, text.c_str(), fraction, data_);
  }
}

Reporter Listener::reporter() {
  const auto start = [this](const std::string& label) -> Progress {
    const auto due = std::make_shared<std::atomic<double>>(0);
    return [this, label, due, clock = Stopwatch()](double fraction) {
      constexpr double pause = 0.05;
      if (const double now = clock.seconds(); now >= *due) {
        *due = now + pause;
        tell(COMETUNE_PROGRESS, label, fraction > 0 ? std::min(fraction, 1.0) : 0);
      }
    };
  };
  return {.say = [this](const std::string& text) { tell(COMETUNE_NOTE, text); },
          .warn = [this](const std::string& text) { tell(COMETUNE_WARNING, text); },
          .start = start};
}

}  // namespace cometune::bindings
