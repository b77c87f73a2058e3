#include "cometune/solver/core/parts/division.hpp"

#include <fmt/core.h>

#include "cometune/kernels/error.hpp"
#include "cometune/ranks/devices.hpp"
#include "cometune/solver/core/parts/measured_costs.hpp"

namespace cometune::core {
namespace {

/// The complaint of the lowest rank that has one.
std::string first_complaint(ranks::Team& team, const std::string& own) {
  for (const std::string& complaint : team.gather(own)) {
    if (!complaint.empty()) {
      return complaint;
    }
  }
  return {};
}

std::string why_devices_bar_nccl(ranks::Team& team, const kernels::DeviceInfo& device) {
  if (device.kind == kernels::DeviceKind::cpu) {
    return "this solve runs on the CPU";
  }
  const bool is_shared = ranks::sharing_device(team, device).size() > 1;
  return first_complaint(team, is_shared ? fmt::format("rank {} shares its GPU", team.rank()) : "");
}

std::unique_ptr<Exchange> open_exchange(ranks::Team& team, const SolveSettings& settings,
                                        Carrier carrier) {
  if (carrier == Carrier::mpi) {
    return make_mpi_exchange(settings.device, team);
  }
  const kernels::DeviceInfo& device = settings.device->info();
  if (const std::string bar = why_devices_bar_nccl(team, device); !bar.empty()) {
    if (carrier == Carrier::nccl) {
      throw InputError(fmt::format(
          "--exchange nccl needs a GPU for each rank, and {}; use --exchange mpi", bar));
    }
    return make_mpi_exchange(settings.device, team);
  }
  if (const std::string absence = first_complaint(team, why_no_nccl()); !absence.empty()) {
    if (carrier == Carrier::nccl) {
      throw InputError(fmt::format(
          "cannot load NCCL ({}); put its folder on LD_LIBRARY_PATH, or use --exchange mpi",
          absence));
    }
    settings.reporter.warn(fmt::format("cannot load NCCL ({}), so MPI carries the faces", absence));
    return make_mpi_exchange(settings.device, team);
  }
  return make_nccl_exchange(device, team);
}

}  // namespace

const std::vector<std::string>& carrier_names() {
  static const std::vector<std::string> names{"auto", "mpi", "nccl"};
  return names;
}

Part divide_core(const model::Problem& problem, ranks::Team& team, const SolveSettings& settings,
                 Carrier carrier, std::optional<bool> overlap) {
  if (team.size() == 1 && carrier == Carrier::automatic) {
    return Part(problem);
  }
  std::unique_ptr<Exchange> exchange = open_exchange(team, settings, carrier);
  std::vector<int> owners(problem.meshes.size());
  if (team.size() > 1) {
    owners = partition(problem, measured_costs(problem, team, settings));
  }
  // Where the sweeping cores do the copying themselves, an overlap hides nothing, and its two
  // pieces would each read the matrices.
  const bool copies_itself = settings.device->info().kind == kernels::DeviceKind::cpu &&
                             std::ssize(team.machine()) == team.size();
  return {problem, team, std::move(owners), std::move(exchange), overlap.value_or(!copies_itself)};
}

}  // namespace cometune::core
