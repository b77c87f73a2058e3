#pragma once

#include <string>

#include "cometune/base/device.hpp"
#include "cometune/ranks/communicator.hpp"
#include "command.hpp"

// What the commands do about mpirun and srun.

namespace cometune::cli {

/// Starts MPI, if it has not been, and shares each machine's cores among its ranks.
void join_ranks();

/// All ranks once they have joined, and until then this process alone.
ranks::Communicator& world();

/// Runs a command, with all launched ranks as one job. Throws InputError if there are several
/// and it cannot use them.
int run_on_ranks(const std::string& name, Command& command);

/// Says once for the whole job why it ends, ends the other ranks, and returns the exit status.
int report_failure(const std::string& message, int status);

/// The name to open: where `name` leaves the GPU open, a machine's ranks take its cards in turn.
std::string device_for_rank(const std::string& name);

/// Throws InputError if ranks share cores or a card, and would so spoil each other's timings.
void require_own_device(const DeviceInfo& device);

}  // namespace cometune::cli
