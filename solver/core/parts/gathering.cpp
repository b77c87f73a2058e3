#include "cometune/solver/core/parts/gathering.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <utility>

#include "cometune/ranks/message.hpp"
#include "cometune/solver/core/parts/cut.hpp"

namespace cometune::core {
namespace {

/// Where each mesh's values start in the core's order, and lastly where they end.
using Starts = std::vector<std::size_t>;

Starts even_starts(const Part& part, std::size_t width) {
  Starts starts(part.problem().meshes.size() + 1);
  for (std::size_t mesh = 0; mesh < starts.size(); ++mesh) {
    starts[mesh] = mesh * width;
  }
  return starts;
}

Starts pin_starts(const Part& part, std::size_t width) {
  Starts starts{0};
  for (const model::Mesh& mesh : part.problem().meshes) {
    starts.push_back(starts.back() + width * part.problem().types[mesh.type].pins.size());
  }
  return starts;
}

Starts slice_starts(const Part& part) {
  Starts starts{0};
  for (const model::Mesh& mesh : part.problem().meshes) {
    starts.push_back(starts.back() + part.problem().types[mesh.type].slicing().count());
  }
  return starts;
}

template <class Number>
void place(const std::vector<Number>& values, const std::vector<int>& meshes, const Starts& starts,
           std::vector<Number>& whole) {
  auto next = values.begin();
  for (const int mesh : meshes) {
    const auto end = next + (starts[mesh + 1] - starts[mesh]);
    std::copy(next, end, whole.begin() + starts[mesh]);
    next = end;
  }
}

template <class Number>
void gather(const Part& part, const Starts& starts, std::vector<Number>& values) {
  ranks::Team& team = part.team();
  if (!team.leads()) {
    team.send(0, std::exchange(values, {}));
    return;
  }
  std::vector<Number> whole(starts.back());
  for (int rank = 0; rank < team.size(); ++rank) {
    if (rank > 0) {
      team.receive(rank, values);
    }
    place(values, part.meshes_of(rank), starts, whole);
  }
  values = std::move(whole);
}

/// For values of which each mesh has as many. The lead always has a mesh, and only it needs that.
template <class Number>
void gather(const Part& part, std::vector<Number>& values) {
  gather(part, even_starts(part, values.size() / part.meshes_of(0).size()), values);
}

template <class Number>
std::vector<Number> deal(const Part& part, const std::vector<Number>& whole) {
  ranks::Team& team = part.team();
  std::vector<Number> share;
  if (!team.leads()) {
    team.receive(0, share);
    return share;
  }
  const std::size_t width = whole.size() / part.problem().meshes.size();
  for (int rank = team.size() - 1; rank >= 0; --rank) {
    share.clear();
    for (const int mesh : part.meshes_of(rank)) {
      share.insert(share.end(), whole.begin() + mesh * width, whole.begin() + (mesh + 1) * width);
    }
    if (rank > 0) {
      team.send(rank, share);
    }
  }
  return share;
}

}  // namespace

std::vector<float> gathered(const Part& part, std::vector<float> own) {
  if (!part.is_whole()) {
    gather(part, own);
  }
  return own;
}

void gather_results(const Part& part, Solution& solution) {
  if (part.is_whole()) {
    return;
  }
  Rates& rates = solution.rates;
  for (auto* values :
       {&rates.production, &rates.absorption, &rates.flux, &rates.incoming, &rates.outgoing}) {
    gather(part, *values);
  }
  const Starts pins = pin_starts(part, 1);
  gather(part, slice_starts(part), rates.fissions);
  if (part.problem().types.front().pin_details) {
    gather(part, pins, rates.pin_absorption);
    gather(part, pins, rates.pin_production);
    gather(part, pin_starts(part, part.problem().groups), rates.pin_track_length);
  }
  if (solution.adjoint) {
    gather(part, solution.adjoint->importance);
  }
  if (solution.noise) {
    gather(part, pins, solution.noise->pins);
    gather(part, solution.noise->meshes);
  }
}

std::vector<double> shared_with_all(const Part& part, std::vector<double> own, int width) {
  if (part.is_whole()) {
    return own;
  }
  const Starts starts = even_starts(part, width);
  std::vector<double> whole(starts.back());
  place(own, part.meshes(), starts, whole);
  part.team().sum(whole);
  return whole;
}

LowOrderState shared_with_all(const Part& part, LowOrderState own) {
  const int width = response::Basis(part.problem()).low_order().mesh_size();
  own.forward = shared_with_all(part, std::move(own.forward), width);
  own.adjoint = shared_with_all(part, std::move(own.adjoint), width);
  return own;
}

std::shared_ptr<const Restart> dealt(const Part& part, std::shared_ptr<const Restart> start) {
  if (part.is_whole() || !part.team().each(int{start != nullptr}).front()) {
    return start;
  }
  const Restart none;
  const Restart& whole = part.team().leads() ? *start : none;
  Restart own;
  ranks::unpack(part.team().gather(ranks::pack(whole.k, whole.low.k)).front(), own.k, own.low.k);
  own.currents = deal(part, whole.currents);
  own.low.forward = deal(part, whole.low.forward);
  return std::make_shared<const Restart>(std::move(own));
}

std::vector<RankReport> gather_reports(const Part& part, const SolveSettings& settings,
                                       const Solution& solution, ranks::Clocks clocks) {
  const kernels::DeviceInfo& device = settings.device->info();
  const auto face_bytes = static_cast<std::int64_t>(bytes_per_number(settings.scheme.numbers()) *
                                                    response::Basis(part.problem()).face_size());
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const std::int64_t cut_faces = Cut(part).faces();
  const RankReport::Load load{.meshes = std::ssize(part.meshes()),
                              .border_meshes = part.border(),
                              .types = std::ssize(part.types()),
                              .cut_faces = cut_faces,
                              .bytes_per_application = cut_faces * face_bytes,
                              .exchanges = part.is_whole() ? 0 : part.exchange().count(),
                              .bytes_sent = part.is_whole() ? 0 : part.exchange().bytes_sent(),
                              .units = device.units,
                              .match = solution.kernels.sweep.match,
                              .peak_bytes = 1024 * usage.ru_maxrss,
                              .iteration_seconds = solution.steps.iteration,
                              .clocks = clocks};
  const std::string own = ranks::pack(load, device.name, solution.kernels.sweep.description);
  std::vector<RankReport> reports;
  for (const std::string& message : part.team().gather(own)) {
    RankReport& report = reports.emplace_back();
    ranks::unpack(message, report.load, report.device, report.kernel);
    report.exchange = part.is_whole() ? "none" : part.exchange().name();
  }
  return reports;
}

}  // namespace cometune::core
