#include "cometune/ranks/team.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "cometune/kernels/error.hpp"

namespace cometune::ranks {
namespace {

class Alone final : public Team {
 public:
  void sum(std::span<double> /*values*/) override {}
  void sum_to(int /*rank*/, std::span<double> /*values*/) override {}
  std::vector<std::string> gather(const std::string& text) override { return {text}; }

  void post(const std::vector<Outgoing>& outgoing, const std::vector<Incoming>& incoming) override {
    COMETUNE_ASSERT(outgoing.empty() && incoming.empty());
  }

  void wait() override {}
  void meet() override {}
  void progress() override {}
  void leave() override {}

  [[noreturn]] void abandon(const std::string& message, int status) override {
    std::fprintf(stderr, "cometune: %s\n", message.c_str());
    std::exit(status);
  }
};

}  // namespace

double Team::largest(double value) {
  return std::ranges::max(each(value));
}

Team& alone() {
  static Alone team;
  return team;
}

void require_same(Team& team, const std::string& text, const std::string& what) {
  const std::vector<std::string> texts = team.gather(text);
  for (int rank = 1; rank < team.size(); ++rank) {
    if (texts[rank] != texts.front()) {
      throw InputError(fmt::format(
          "ranks 0 and {} differ in {}, and the ranks of a job do one piece of work together. For "
          "each to work by itself, set COMETUNE_ALONE=1",
          rank, what));
    }
  }
}

}  // namespace cometune::ranks
