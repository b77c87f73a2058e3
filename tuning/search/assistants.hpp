#pragma once

#include "cometune/ranks/communicator.hpp"
#include "cometune/tuning/worker/worker.hpp"

// The lead searches and keeps the journal; the other ranks evaluate candidates for it, each on a
// device like the lead's.

namespace cometune::tuning {

/// Has that rank start on a candidate.
void assign(ranks::Communicator& comm, int rank, const profiles::Configuration& configuration,
            const harness::Protocol& protocol);

/// Waits for that rank's result.
harness::Measurement collect(ranks::Communicator& comm, int rank);

/// Ends the others' `assist`.
void dismiss(ranks::Communicator& comm);

/// What the other ranks do while the lead tunes this task.
void assist(ranks::Communicator& comm, const kernels::Task& task, Worker& worker);

}  // namespace cometune::tuning
