#pragma once

#include <functional>
#include <string>

namespace cometune {

/// Told the fraction of a long step that is done; may be called from any thread.
using Progress = std::function<void(double fraction)>;

/// Where the library sends its notes, warnings and progress. The default one says nothing.
struct Reporter {
  std::function<void(const std::string& line)> say = [](const std::string&) {};
  std::function<void(const std::string& line)> warn = [](const std::string&) {};
  /// A long step starts; it ends when the result is destroyed.
  std::function<Progress(const std::string& label)> start = [](const std::string&) {
    return Progress([](double) {});
  };
  /// Called between short steps of work that has no progress to tell. This and a Progress may
  /// throw to stop the work.
  std::function<void()> poll = [] {};
};

}  // namespace cometune
