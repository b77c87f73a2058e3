#pragma once

#include "cometune/ranks/team.hpp"
#include "cometune/tuning/worker/worker.hpp"

// The lead searches and keeps the journal; the other ranks evaluate candidates for it, each on a
// device like the lead's.

namespace cometune::tuning {

/// Has that rank start on a candidate.
void assign(ranks::Team& team, int rank, const profiles::Configuration& configuration,
            const harness::Protocol& protocol);

/// Waits for that rank's result.
harness::Measurement collect(ranks::Team& team, int rank);

/// Ends the others' `assist`.
void dismiss(ranks::Team& team);

/// What the other ranks do while the lead tunes this request.
void assist(ranks::Team& team, const kernels::Request& request, Worker& worker);

}  // namespace cometune::tuning
