#include "cometune/tuning/worker/worker.hpp"

#include "cometune/kernels/user/user_kernels.hpp"
#include "command.hpp"
#include "targets.hpp"

namespace cometune::cli {
namespace {

/// The hidden command that runs candidates for `tune` and `bench`.
class Worker final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.remaining("FILE", files_, "The users' kernels that the tuner has");
  }

  int run() override {
    for (const std::string& file : files_) {
      kernels::add_user_kernel(registry(), file);
    }
    return tuning::serve(registry());
  }

  RankUse rank_use() const override { return RankUse::child; }

 private:
  std::vector<std::string> files_;
};

const Registration worker_registration("worker", "", "cometune tune tiny",
                                       std::make_unique<Worker>());

}  // namespace
}  // namespace cometune::cli
