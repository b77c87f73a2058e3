#include "cometune/solver/core/memory.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cometune/kernels/error.hpp"
#include "cometune/solver/core/anderson.hpp"
#include "cometune/solver/core/krylov_schur.hpp"
#include "cometune/solver/response/response.hpp"

namespace cometune::core {
namespace {

/// The number of nodes in k is known only after a pilot run; more than this is rare.
constexpr int usual_nodes = 5;

/// The plans' own vectors, the iterate, its step and a spare.
constexpr int other_vectors = 7;

int method_vectors(const Scheme& scheme) {
  switch (scheme.method) {
    case Method::two_level:
      return 2 * Anderson::depth + (scheme.precision == Precision::mixed ? 5 : 0);
    case Method::arnoldi:
      return KrylovSchur::most_vectors;
    default:
      return 3;
  }
}

}  // namespace

ResponseSize size_of_response(const model::MeshType& type, const response::Basis& basis) {
  const response::Mirrors mirrors = response::mirrors_of(type);
  const double blocks = std::exp2(int{mirrors.x} + int{mirrors.y} + int{mirrors.z});
  const double moments = basis.mesh_size();
  return {.currents = moments * moments / blocks,
          .reactions = moments * response::reaction_rows(type).count(),
          .nodes = type.fissions() ? usual_nodes : 1.0};
}

MemoryNeed estimate_memory(const Part& part, const Scheme& scheme) {
  const response::Basis basis(part.problem());
  const double moments = basis.mesh_size();
  const double number = bytes_per_number(scheme.numbers());
  MemoryNeed need;
  for (const int type : part.types()) {
    const auto [currents, reactions, nodes] = size_of_response(part.problem().types[type], basis);
    need.library += sizeof(double) * nodes * (currents + reactions);
    // Beside its table, an operator has the matrices at one k and the plan's packed copy.
    need.operators +=
        number * (nodes + 2) * ((scheme.symmetry ? currents : moments * moments) + reactions);
  }
  const auto meshes = static_cast<double>(part.meshes().size());
  need.vectors = number * meshes *
                 (moments * (method_vectors(scheme) + other_vectors) +
                  basis.low_order().mesh_size() * (KrylovSchur::most_vectors + other_vectors));
  return need;
}

void require_room(const MemoryNeed& need, const kernels::DeviceInfo& device, double device_room,
                  double host_room) {
  const bool on_cpu = device.kind == kernels::DeviceKind::cpu;
  const double on_device = need.operators + need.vectors + (on_cpu ? need.library : 0);
  const auto refuse = [&](double bytes, std::string_view place, double room,
                          std::string_view other_remedy) {
    throw OutOfMemory(fmt::format(
        "this solve needs about {:.3g} GB {}, and {:.3g} GB are free ({:.3g} GB for responses, "
        "{:.3g} GB for currents). Lower --space or --angle, use fewer distinct meshes or a "
        "reflected part of the core, {}",
        bytes / 1e9, place, room / 1e9, (bytes - need.vectors) / 1e9, need.vectors / 1e9,
        other_remedy));
  };
  if (on_device > device_room) {
    refuse(on_device, on_cpu ? "of memory" : "on the GPU", device_room,
           on_cpu ? "or try --precision single or --method chebyshev"
                  : "or try --precision single, --method chebyshev or --device cpu");
  }
  if (need.library > host_room) {
    throw OutOfMemory(fmt::format(
        "the responses need about {:.3g} GB of the host's memory, and {:.3g} GB are free. Lower "
        "--space or --angle, or use fewer distinct meshes",
        need.library / 1e9, host_room / 1e9));
  }
}

}  // namespace cometune::core
