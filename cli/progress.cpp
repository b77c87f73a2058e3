#include "progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>
#include <mutex>
#include <utility>

#include "cometune/base/stopwatch.hpp"
#include "launched.hpp"

namespace cometune::cli {
namespace {

std::mutex terminal;
bool bar_is_drawn = false;
std::vector<std::string> warnings_said;

void wipe() {
  if (std::exchange(bar_is_drawn, false)) {
    std::fputs("\r\033[K", stderr);
  }
}

int terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string as_clock(double seconds) {
  const long whole = std::lround(std::ceil(seconds));
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

void print_line(std::string_view text) {
  const std::lock_guard lock(terminal);
  wipe();
  fmt::print(stderr, "{}\n", text);
}

/// A bar with the time remaining, which is wiped when its step ends. Any thread may update it.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label) : label_(std::move(label)) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  ~ProgressBar() {
    const std::lock_guard lock(terminal);
    wipe();
  }

  void update(double fraction) {
    const std::lock_guard lock(terminal);
    constexpr int width = 24;
    fraction = fraction > 0 ? std::min(fraction, 1.0) : 0;
    const double elapsed = since_start_.seconds();
    if (!is_shown_ || since_drawn_.seconds() < pause(elapsed, fraction)) {
      return;
    }
    since_drawn_ = {};
    has_spoken_ = true;
    const std::string remaining =
        fraction > least_fraction ? as_clock(elapsed * (1 - fraction) / fraction) + " left" : "";
    if (!on_terminal_) {
      fmt::print(stderr, "{}: {:.0f}% {}\n", label_, 100 * fraction, remaining);
      return;
    }
    const std::string bar =
        fmt::format(" [{:<{}}] {:3.0f}% {}", std::string(static_cast<int>(fraction * width), '='),
                    width, 100 * fraction, remaining);
    // A line that wrapped could not be drawn over.
    const int room = std::max(0, terminal_columns() - 1 - static_cast<int>(bar.size()));
    fmt::print(stderr, "\r{}{}\033[K", label_.substr(0, room), bar);
    bar_is_drawn = true;
  }

 private:
  /// A log hears of a long step as soon as its length can be told, and then ever less often.
  double pause(double elapsed, double fraction) const {
    constexpr double long_step = 20;
    if (on_terminal_) {
      return 0.1;
    }
    const bool is_long = fraction > least_fraction && elapsed > long_step * fraction;
    return is_long && !has_spoken_ ? 1 : std::max(10.0, elapsed / 2);
  }

  static constexpr double least_fraction = 1e-4;  ///< from which a length can be told

  std::string label_;
  bool has_spoken_ = false;
  bool is_shown_ = world().leads();
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  Stopwatch since_start_;
  Stopwatch since_drawn_;
};

}  // namespace

void note(std::string_view text) {
  if (world().leads()) {
    print_line(text);
  }
}

void warn(std::string_view text) {
  note(fmt::format("warning: {}", text));
  const std::lock_guard lock(terminal);
  warnings_said.emplace_back(text);
}

std::vector<std::string> warnings_so_far() {
  const std::lock_guard lock(terminal);
  return warnings_said;
}

void warn_from_this_rank(std::string_view text) {
  const int rank = world().rank();
  print_line(fmt::format("warning: {}{}", rank == 0 ? "" : fmt::format("rank {}: ", rank), text));
}

Reporter terminal_reporter() {
  return {.say = note, .warn = warn, .start = [](const std::string& label) {
            return [bar = std::make_shared<ProgressBar>(label)](double fraction) {
              bar->update(fraction);
            };
          }};
}

}  // namespace cometune::cli
