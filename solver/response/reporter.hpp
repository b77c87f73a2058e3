#pragma once

#include <functional>
#include <string>

namespace cometune::response {

/// Told the fraction of a long step that is done; may be called from any thread.
using Progress = std::function<void(double fraction)>;

/// How the solver talks to whoever is waiting. As it stands it says nothing.
struct Reporter {
  std::function<void(const std::string& line)> say = [](const std::string&) {};
  std::function<void(const std::string& line)> warn = [](const std::string&) {};
  /// A long step starts; it ends when the result is destroyed.
  std::function<Progress(const std::string& label)> start = [](const std::string&) {
    return Progress([](double) {});
  };
};

}  // namespace cometune::response
