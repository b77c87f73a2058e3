#include "progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <mutex>
#include <utility>

#include "cometune/ranks/launch.hpp"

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

}  // namespace

void note(std::string_view text) {
  if (ranks::world().leads()) {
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
  const int rank = ranks::world().rank();
  print_line(fmt::format("warning: {}{}", rank == 0 ? "" : fmt::format("rank {}: ", rank), text));
}

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)),
      on_terminal_(ranks::world().leads() && isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  const std::lock_guard lock(terminal);
  wipe();
}

void ProgressBar::update(double fraction) {
  const std::lock_guard lock(terminal);
  draw(fraction);
}

void ProgressBar::update(std::string_view label, double fraction) {
  const std::lock_guard lock(terminal);
  if (label != label_) {
    label_ = label;
    started_ = Clock::now();
  }
  draw(fraction);
}

void ProgressBar::draw(double fraction) {
  constexpr int width = 24;
  const Clock::time_point now = Clock::now();
  if (!on_terminal_ || now - drawn_ < std::chrono::milliseconds(100)) {
    return;
  }
  drawn_ = now;
  fraction = fraction > 0 ? std::min(fraction, 1.0) : 0;
  const double elapsed = std::chrono::duration<double>(now - started_).count();
  const std::string remaining =
      fraction > 1e-4 ? as_clock(elapsed * (1 - fraction) / fraction) + " left" : "";
  const std::string bar =
      fmt::format(" [{:<{}}] {:3.0f}% {}", std::string(static_cast<int>(fraction * width), '='),
                  width, 100 * fraction, remaining);
  // A line that wrapped could not be drawn over.
  const int room = std::max(0, terminal_columns() - 1 - static_cast<int>(bar.size()));
  fmt::print(stderr, "\r{}{}\033[K", label_.substr(0, room), bar);
  bar_is_drawn = true;
}

}  // namespace cometune::cli
