#include "cometune/ranks/communicator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cometune/base/error.hpp"

namespace cometune::ranks {
namespace {

class Alone final : public Communicator {
 public:
  void sum(std::span<double> /*values*/) override {}
  void sum_to(int /*rank*/, std::span<double> /*values*/) override {}
  std::vector<std::string> gather(const std::string& text) override { return {text}; }

  void post(const std::vector<Outgoing>& outgoing, const std::vector<Incoming>& incoming) override {
    COMETUNE_ASSERT(outgoing.empty() && incoming.empty());
  }

  void wait() override {}
  void barrier() override {}
  void progress() override {}
  void leave() override {}

  bool lower_rank_fails() override { return false; }
  void end_job(int /*status*/) override {}
};

}  // namespace

double Communicator::largest(double value) {
  return std::ranges::max(each(value));
}

Communicator& alone() {
  static Alone comm;
  return comm;
}

void require_same(Communicator& comm, const std::string& text, const std::string& what) {
  const std::vector<std::string> texts = comm.gather(text);
  for (int rank = 1; rank < comm.size(); ++rank) {
    if (texts[rank] != texts.front()) {
      throw InputError(fmt::format(
          "ranks 0 and {} differ in {}, and the ranks of a job do one piece of work together. For "
          "each to work by itself, set COMETUNE_ALONE=1",
          rank, what));
    }
  }
}

}  // namespace cometune::ranks
