#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace cometune::cli {

/// Prints a line on standard error, without tearing a progress bar. Of several ranks, only the
/// lead is heard.
void note(std::string_view text);

/// The same, after "warning: ".
void warn(std::string_view text);

/// All that `warn` has said, to be stored with results.
std::vector<std::string> warnings_so_far();

/// A warning that only this rank knows of, and that is heard from any.
void warn_from_this_rank(std::string_view text);

/// A bar with the time remaining, drawn on standard error when that is a terminal, and wiped when
/// the step ends. Any thread may update it.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label = {});
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `fraction` is the share of the step that is done, from 0 to 1.
  void update(double fraction);

  /// A label other than the last one starts a new step, with a new estimate of the time.
  void update(std::string_view label, double fraction);

 private:
  using Clock = std::chrono::steady_clock;

  void draw(double fraction);

  std::string label_;
  bool on_terminal_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_ = Clock::now();
};

}  // namespace cometune::cli
