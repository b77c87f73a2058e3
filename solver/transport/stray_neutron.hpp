#pragma once

#include <string>

#include "cometune/solver/transport/neutron.hpp"

namespace cometune::transport {

/// Collisions after which a history is given up: its mesh or core must hold neutrons for ever.
inline constexpr long most_collisions = 20'000'000;

/// Throws the InputError for a neutron at a place where the named mesh has no material.
[[noreturn]] void report_undefined_region(const std::string& mesh, Vector position);

/// Throws the InputError for a history that reached `most_collisions` in the named mesh.
[[noreturn]] void report_endless_history(const std::string& mesh);

}  // namespace cometune::transport
