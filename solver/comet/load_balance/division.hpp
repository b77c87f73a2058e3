#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cometune/base/context.hpp"
#include "cometune/solver/comet/decomposition/subdomain.hpp"
#include "cometune/solver/comet/operators/scheme.hpp"

namespace cometune::comet {

/// What carries the cut faces.
enum class ExchangeKind { automatic, mpi, nccl };

/// By ExchangeKind.
inline const std::vector<std::string> exchange_names{"auto", "mpi", "nccl"};

/// This rank's subdomain of the core, balanced for the settings' devices and scheme. All ranks call
/// this together. `automatic` is NCCL if each has a GPU of its own, and otherwise MPI. A lone rank
/// that names an exchange sends its periodic faces to itself. Throws InputError if NCCL cannot
/// serve. Unless `overlap` says otherwise, faces travel during the sweep except between the CPU
/// ranks of one machine.
Subdomain divide_core(const model::Problem& problem, ranks::Communicator& comm,
                      const Context& context, const Scheme& scheme, ExchangeKind kind,
                      std::optional<bool> overlap = {});

}  // namespace cometune::comet
