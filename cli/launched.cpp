#include "launched.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>

#include "cometune/harness/build_stamp.hpp"
#include "cometune/kernels/error.hpp"
#include "cometune/ranks/devices.hpp"
#include "cometune/ranks/launch.hpp"

namespace cometune::cli {

int run_on_ranks(const std::string& name, Command& command) {
  if (ranks::launch().size == 1 || command.rank_use() == RankUse::child) {
    return command.run();
  }
  if (command.rank_use() == RankUse::none) {
    // If there are other ranks after all, they refuse.
    if (ranks::launch().may_be_typed) {
      return command.run();
    }
    throw InputError(
        fmt::format("{} runs on one rank, and {} were started; run it without mpirun or srun. Only "
                    "solve, generate, reference and tune use several",
                    name, ranks::launch().size));
  }
  ranks::join();
  ranks::Team& team = ranks::world();
  ranks::require_same(team, harness::build_stamp.commit, "their builds");
  ranks::require_same(team, command_line(), "their command lines");
  return command.run();
}

int report_failure(const std::string& message, int status) {
  if (ranks::world().size() > 1) {
    ranks::world().abandon(message, status);
  }
  std::string speaker;
  if (const int rank = ranks::launch().rank; rank != 0) {
    // Ranks that have not joined mostly fail alike, and the launcher ends them once the first has.
    std::this_thread::sleep_for(std::chrono::seconds(5));
    speaker = fmt::format("rank {}: ", rank);
  }
  std::fprintf(stderr, "cometune: %s%s\n", speaker.c_str(), message.c_str());
  return status;
}

std::string device_for_rank(const std::string& name) {
  const ranks::Team& team = ranks::world();
  if (team.size() == 1 || !(name.empty() || name == "cuda") || kernels::list_gpus().empty()) {
    return name;
  }
  const std::vector<kernels::DeviceInfo> gpus = kernels::list_gpus();
  const auto turn = std::ranges::find(team.machine(), team.rank()) - team.machine().begin();
  return fmt::format("cuda:{}", gpus[turn % gpus.size()].index);
}

void require_own_device(const kernels::DeviceInfo& device) {
  const bool is_shared = device.kind == kernels::DeviceKind::cpu
                             ? !ranks::has_own_cores()
                             : ranks::sharing_device(ranks::world(), device).size() > 1;
  if (is_shared) {
    throw InputError(
        "to tune, each rank needs cores or a GPU of its own, and these share theirs; start fewer "
        "ranks, lower OMP_NUM_THREADS, or let every rank see all of its machine's GPUs");
  }
}

}  // namespace cometune::cli
