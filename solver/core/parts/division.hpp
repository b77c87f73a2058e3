#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cometune/solver/core/parts/part.hpp"
#include "cometune/solver/core/settings.hpp"

namespace cometune::core {

/// What carries the cut faces.
enum class Carrier { automatic, mpi, nccl };

/// By Carrier.
const std::vector<std::string>& carrier_names();

/// This rank's part of the core, balanced for the settings' devices and scheme. All ranks call this
/// together. `automatic` is NCCL if each has a GPU of its own, and otherwise MPI. A lone rank that
/// names a carrier sends its periodic faces to itself. Throws InputError if NCCL cannot serve.
/// Unless `overlap` says otherwise, faces travel during the sweep except between the CPU ranks of
/// one machine.
Part divide_core(const model::Problem& problem, ranks::Team& team, const SolveSettings& settings,
                 Carrier carrier, std::optional<bool> overlap = {});

}  // namespace cometune::core
