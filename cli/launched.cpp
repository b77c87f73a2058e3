#include "launched.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "cometune/base/error.hpp"
#include "cometune/base/threads.hpp"
#include "cometune/harness/build_stamp.hpp"
#include "cometune/ranks/devices.hpp"
#include "cometune/ranks/launch.hpp"

namespace cometune::cli {
namespace {

ranks::Communicator* joined = nullptr;
bool has_own_cores = true;

}  // namespace

void join_ranks() {
  if (joined != nullptr) {
    return;
  }
  joined = &ranks::join();
  const int share = ranks::share_of_cores(*joined);
  if (const char* stated = std::getenv("OMP_NUM_THREADS");
      stated == nullptr || std::strtol(stated, nullptr, 10) == 0) {
    set_thread_count(std::max(share, 1));
    // For the tuner's workers.
    setenv("OMP_NUM_THREADS", std::to_string(thread_count()).c_str(), 1);
  }
  has_own_cores = thread_count() <= share;
}

ranks::Communicator& world() {
  return joined != nullptr ? *joined : ranks::alone();
}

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
  join_ranks();
  ranks::Communicator& comm = world();
  ranks::require_same(comm, harness::build_stamp.commit, "their builds");
  ranks::require_same(comm, command_line(), "their command lines");
  return command.run();
}

int report_failure(const std::string& message, int status) {
  // The launcher ends the others once the first has spoken. Those that have not joined cannot ask
  // who that is, but mostly fail alike.
  const bool has_joined = world().size() > 1;
  const int rank = ranks::launch().rank;
  if (has_joined ? world().lower_rank_fails() : rank != 0) {
    std::this_thread::sleep_for(std::chrono::seconds(has_joined ? 30 : 5));
  }
  const std::string speaker = rank == 0 ? "" : fmt::format("rank {}: ", rank);
  std::fprintf(stderr, "cometune: %s%s\n", speaker.c_str(), message.c_str());
  if (has_joined) {
    world().end_job(status);
  }
  return status;
}

std::string device_for_rank(const std::string& name) {
  const ranks::Communicator& comm = world();
  if (comm.size() == 1 || !(name.empty() || name == "cuda") || list_gpus().empty()) {
    return name;
  }
  const std::vector<DeviceInfo> gpus = list_gpus();
  const auto turn = std::ranges::find(comm.machine(), comm.rank()) - comm.machine().begin();
  return fmt::format("cuda:{}", gpus[turn % gpus.size()].index);
}

void require_own_device(const DeviceInfo& device) {
  const bool is_shared = device.kind == DeviceKind::cpu
                             ? !has_own_cores
                             : ranks::sharing_device(world(), device).size() > 1;
  if (is_shared) {
    throw InputError(
        "to tune, each rank needs cores or a GPU of its own, and these share theirs; start fewer "
        "ranks, lower OMP_NUM_THREADS, or let every rank see all of its machine's GPUs");
  }
}

}  // namespace cometune::cli
