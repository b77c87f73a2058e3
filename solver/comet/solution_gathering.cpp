#include "cometune/solver/comet/solution_gathering.hpp"

#include <sys/resource.h>

#include "cometune/base/message.hpp"
#include "cometune/solver/comet/decomposition/gathering.hpp"
#include "cometune/solver/comet/decomposition/halo.hpp"

namespace cometune::comet {
namespace {

/// Of an array with `width` values for each of a mesh's count(type) items.
Starts starts_of(const Subdomain& domain, std::size_t (*count)(const model::MeshType&),
                 std::size_t width = 1) {
  Starts starts{0};
  for (const model::Mesh& mesh : domain.problem().meshes) {
    starts.push_back(starts.back() + width * count(domain.problem().types[mesh.type]));
  }
  return starts;
}

std::size_t pins_in(const model::MeshType& type) {
  return type.pins.size();
}

std::size_t slices_in(const model::MeshType& type) {
  return type.slicing().count();
}

std::size_t layers_in(const model::MeshType& type) {
  return type.stack.layers();
}

}  // namespace

void gather_results(const Subdomain& domain, Solution& solution) {
  if (domain.is_whole()) {
    return;
  }
  results::Rates& rates = solution.rates;
  for (auto* values :
       {&rates.production, &rates.absorption, &rates.flux, &rates.incoming, &rates.outgoing}) {
    gather(domain, *values);
  }
  const Starts pins = starts_of(domain, pins_in);
  const Starts slices = starts_of(domain, slices_in);
  const int layer_rows =
      response::reaction_rows(domain.problem().types.front()).layer_rows().count();
  gather(domain, starts_of(domain, layers_in, layer_rows), rates.layers);
  gather(domain, slices, rates.fissions);
  if (domain.problem().types.front().pin_details) {
    gather(domain, pins, rates.pin_absorption);
    gather(domain, pins, rates.pin_production);
    gather(domain, starts_of(domain, pins_in, domain.problem().groups), rates.pin_track_length);
  }
  if (solution.adjoint) {
    gather(domain, solution.adjoint->importance);
  }
  if (solution.doubt) {
    gather(domain, slices, solution.doubt->slice_noise);
    if (solution.doubt->truncation) {
      gather(domain, slices, solution.doubt->truncation->slices);
    }
  }
  if (solution.noise) {
    gather(domain, pins, solution.noise->pins);
    gather(domain, solution.noise->meshes);
    gather(domain, starts_of(domain, layers_in), solution.noise->layers);
  }
}

LowOrderState shared_with_all(const Subdomain& domain, LowOrderState own) {
  const int width = response::Basis(domain.problem()).low_order().mesh_size();
  own.forward = shared_with_all(domain, std::move(own.forward), width);
  own.adjoint = shared_with_all(domain, std::move(own.adjoint), width);
  return own;
}

std::shared_ptr<const Restart> scattered(const Subdomain& domain,
                                         std::shared_ptr<const Restart> start) {
  if (domain.is_whole() || !domain.comm().each(int{start != nullptr}).front()) {
    return start;
  }
  const Restart none;
  const Restart& whole = domain.comm().leads() ? *start : none;
  Restart own;
  unpack(domain.comm().gather(pack(whole.k, whole.low.k)).front(), own.k, own.low.k);
  own.currents = scatter(domain, whole.currents);
  own.low.forward = scatter(domain, whole.low.forward);
  return std::make_shared<const Restart>(std::move(own));
}

std::vector<RankReport> gather_reports(const Subdomain& domain, const SolveSettings& settings,
                                       const Solution& solution, ranks::Clocks clocks) {
  const DeviceInfo& device = settings.context.device->info();
  const auto face_bytes = static_cast<std::int64_t>(bytes_per_number(settings.scheme.numbers()) *
                                                    response::Basis(domain.problem()).face_size());
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const std::int64_t cut_faces = Halo(domain).faces();
  const RankReport::Load load{.meshes = std::ssize(domain.meshes()),
                              .border_meshes = domain.border(),
                              .types = std::ssize(domain.types()),
                              .cut_faces = cut_faces,
                              .bytes_per_application = cut_faces * face_bytes,
                              .exchanges = domain.is_whole() ? 0 : domain.exchange().count(),
                              .bytes_sent = domain.is_whole() ? 0 : domain.exchange().bytes_sent(),
                              .units = device.units,
                              .match = solution.kernels.sweep.match,
                              .peak_bytes = 1024 * usage.ru_maxrss,
                              .iteration_seconds = solution.steps.iteration,
                              .clocks = clocks};
  const std::string own = pack(load, device.name, solution.kernels.sweep.description);
  std::vector<RankReport> reports;
  for (const std::string& message : domain.comm().gather(own)) {
    RankReport& report = reports.emplace_back();
    unpack(message, report.load, report.device, report.kernel);
    report.exchange = domain.is_whole() ? "none" : domain.exchange().name();
  }
  return reports;
}

}  // namespace cometune::comet
