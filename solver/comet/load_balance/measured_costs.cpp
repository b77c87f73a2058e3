#include "cometune/solver/comet/load_balance/measured_costs.hpp"

#include <algorithm>
#include <map>

#include "cometune/base/message.hpp"
#include "cometune/solver/comet/basis/mirror_split.hpp"
#include "cometune/solver/comet/load_balance/memory.hpp"
#include "cometune/solver/comet/load_balance/timings.hpp"

namespace cometune::comet {
namespace {

/// More meshes than this are swept no faster, and take longer to time.
constexpr int most_sample_meshes = 512;

/// A cut face is copied into and out of its messages, and may put two meshes into the border's
/// sums.
constexpr double cut_face_passes = 40;

/// What a method does beside each sweep.
struct Habits {
  double vector_passes = 0;  ///< over a mesh's currents, with those of the low-order problem
  double changes_of_k = 0;
};

Habits habits_of(Method method) {
  switch (method) {
    case Method::two_level:
      return {100, 1};
    case Method::arnoldi:
      return {60, 1.0 / 30};
    default:
      return {10, 1.0 / 100};
  }
}

Costs costs_here(const model::Problem& problem, int ranks, const Context& context,
                 const Scheme& scheme) {
  const response::Basis basis(problem);
  const Habits habits = habits_of(scheme.method);
  const int sample_meshes =
      std::clamp(static_cast<int>(problem.meshes.size()) / ranks, 1, most_sample_meshes);
  Timings timings(context, scheme);
  const double number = timings.number_seconds();

  Costs costs{.cut_face = number * cut_face_passes * basis.face_size()};
  std::map<response::Mirrors, double> sweeps;
  for (int type = 0; type < problem.types.size(); ++type) {
    const bool is_split = scheme.symmetry;
    const auto [sweep, is_new] = sweeps.try_emplace(
        is_split ? response::mirrors_of(problem.types[type]) : response::Mirrors());
    if (is_new) {
      sweep->second = timings.mesh_seconds(problem, type, sample_meshes);
    }
    costs.meshes.push_back(sweep->second + number * habits.vector_passes * basis.mesh_size());

    const ResponseSize size = size_of_response(problem.types[type], basis);
    const double entries = is_split ? size.currents : 1.0 * basis.mesh_size() * basis.mesh_size();
    // A new k reads the tables and writes the matrices, unless they do not depend on k.
    const double update = size.nodes > 1 ? (size.nodes + 1) * entries : 0;
    costs.types.push_back(number * (entries + habits.changes_of_k * update));
    costs.holdings.push_back(number * (size.nodes + 2) * (entries + size.reactions));
  }
  return costs;
}

double sum_over_meshes(const model::Problem& problem, const Costs& costs) {
  double seconds = 0;
  for (const model::Mesh& mesh : problem.meshes) {
    seconds += costs.meshes[mesh.type];
  }
  return seconds;
}

}  // namespace

Costs measured_costs(const model::Problem& problem, ranks::Communicator& comm,
                     const Context& context, const Scheme& scheme) {
  const DeviceInfo& device = context.device->info();
  const std::vector<std::string> kinds = comm.gather(pack(device.name, device.units));
  const auto first_like = [&](int rank) {
    return std::ranges::find(kinds, kinds[rank]) - kinds.begin();
  };
  // Like devices share one timing, so that its noise does not unbalance them.
  const Costs own = first_like(comm.rank()) == comm.rank()
                        ? costs_here(problem, comm.size(), context, scheme)
                        : Costs();
  const std::vector<double> totals =
      comm.each(own.meshes.empty() ? 0 : sum_over_meshes(problem, own));

  Costs costs;
  unpack(comm.gather(pack(own.meshes, own.types, own.holdings, own.cut_face)).front(), costs.meshes,
         costs.types, costs.holdings, costs.cut_face);
  for (int rank = 0; rank < comm.size(); ++rank) {
    costs.speeds.push_back(totals.front() / totals[first_like(rank)]);
  }
  return costs;
}

}  // namespace cometune::comet
