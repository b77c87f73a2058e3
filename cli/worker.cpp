#include "cometune/tuning/worker/worker.hpp"

#include "command.hpp"
#include "targets.hpp"

namespace cometune::cli {
namespace {

/// The hidden command that runs candidates for `tune` and `bench`.
class Worker final : public Command {
 public:
  void declare(Arguments& /*arguments*/) override {}
  int run() override { return tuning::serve(registry()); }
  RankUse rank_use() const override { return RankUse::child; }
};

const Registration worker_registration("worker", "", "cometune tune tiny",
                                       std::make_unique<Worker>());

}  // namespace
}  // namespace cometune::cli
