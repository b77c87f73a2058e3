#include "cometune/solver/comet/load_balance/division.hpp"

#include <fmt/format.h>

#include "cometune/base/error.hpp"
#include "cometune/ranks/devices.hpp"
#include "cometune/solver/comet/load_balance/measured_costs.hpp"

namespace cometune::comet {
namespace {

/// The complaint of the lowest rank that has one.
std::string first_complaint(ranks::Communicator& comm, const std::string& own) {
  for (const std::string& complaint : comm.gather(own)) {
    if (!complaint.empty()) {
      return complaint;
    }
  }
  return {};
}

std::string why_devices_bar_nccl(ranks::Communicator& comm, const DeviceInfo& device) {
  if (device.kind == DeviceKind::cpu) {
    return "this solve runs on the CPU";
  }
  const bool is_shared = ranks::sharing_device(comm, device).size() > 1;
  return first_complaint(comm, is_shared ? fmt::format("rank {} shares its GPU", comm.rank()) : "");
}

std::unique_ptr<Exchange> open_exchange(ranks::Communicator& comm, const Context& context,
                                        ExchangeKind kind) {
  if (kind == ExchangeKind::mpi) {
    return make_mpi_exchange(context.device, comm);
  }
  const DeviceInfo& device = context.device->info();
  if (const std::string bar = why_devices_bar_nccl(comm, device); !bar.empty()) {
    if (kind == ExchangeKind::nccl) {
      throw InputError(
          fmt::format("the nccl exchange needs a GPU for each rank, and {}; use the mpi exchange",
                      bar),
          {"exchange"});
    }
    return make_mpi_exchange(context.device, comm);
  }
  if (const std::string absence = first_complaint(comm, why_no_nccl()); !absence.empty()) {
    if (kind == ExchangeKind::nccl) {
      throw InputError(
          fmt::format(
              "cannot load NCCL ({}); put its folder on LD_LIBRARY_PATH, or use the mpi exchange",
              absence),
          {"exchange"});
    }
    context.reporter.warn(fmt::format("cannot load NCCL ({}), so MPI carries the faces", absence));
    return make_mpi_exchange(context.device, comm);
  }
  return make_nccl_exchange(device, comm);
}

}  // namespace

Subdomain divide_core(const model::Problem& problem, ranks::Communicator& comm,
                      const Context& context, const Scheme& scheme, ExchangeKind kind,
                      std::optional<bool> overlap) {
  if (comm.size() == 1 && kind == ExchangeKind::automatic) {
    return Subdomain(problem);
  }
  std::unique_ptr<Exchange> exchange = open_exchange(comm, context, kind);
  std::vector<int> owners(problem.meshes.size());
  if (comm.size() > 1) {
    owners = partition(problem, measured_costs(problem, comm, context, scheme));
  }
  // Where the sweeping cores do the copying themselves, an overlap hides nothing, and its two
  // pieces would each read the matrices.
  const bool copies_itself =
      context.device->info().kind == DeviceKind::cpu && std::ssize(comm.machine()) == comm.size();
  return {problem, comm, std::move(owners), std::move(exchange), overlap.value_or(!copies_itself)};
}

}  // namespace cometune::comet
