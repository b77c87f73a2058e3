#include "cometune/solver/comet/response/difference/difference.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <tuple>
#include <utility>

#include "cometune/base/error.hpp"
#include "cometune/base/threads.hpp"
#include "cometune/solver/comet/response/cpu_scorer.hpp"
#include "cometune/solver/comet/response/difference/twin_history.hpp"
#include "cometune/solver/comet/response/generate.hpp"

namespace cometune::response {
namespace {

/// Hears only of the weight that leaves.
struct ExitWeight {
  double size = 0;

  void track(const transport::Neutron& /*neutron*/, double /*distance*/) {}
  void visit(const transport::Neutron& /*neutron*/, model::Location /*location*/,
             const transport::Interaction& /*material*/) {}
  void absorb(double /*weight*/) {}
  void produce(double /*weight*/) {}
  void leave(int /*face*/, const transport::Neutron& neutron) { size += std::fabs(neutron.weight); }
  void end_generation(int /*generation*/) {}
};

double mean_square_of(const MeshPair& meshes, std::uint64_t seed) {
  constexpr int histories = 4096;
  const model::MeshType& type = meshes.base.type;
  ExitWeight exits;
  TwinHistory twins(meshes, exits, HUGE_VAL);
  double sum = 0;
  for (int history = 0; history < histories; ++history) {
    transport::RandomStream random(seed, history);
    const int face = static_cast<int>(random.uniform() * type.shape.faces());
    const transport::Neutron entering =
        transport::sample_entry(type.shape, face, history % type.groups(), random);
    const double extra_weight = twins.run(entering, random);
    sum += std::pow(extra_weight + std::exchange(exits.size, 0), 2);
  }
  return sum / histories;
}

template <class Number>
void add_to(std::vector<Number>& values, const std::vector<Number>& others) {
  COMETUNE_ASSERT(values.size() == others.size());
  std::ranges::transform(values, others, values.begin(), std::plus());
}

}  // namespace

bool are_akin(const model::MeshType& base, const model::MeshType& changed) {
  const auto outline = [](const model::MeshType& type) {
    const model::MeshShape& shape = type.shape;
    return std::tuple(shape.sides, shape.pitch, shape.pitch_y, shape.height, type.groups(),
                      type.fissions(), type.has_z_mirror(), type.pins.size(), type.slicing().slices,
                      type.pin_details, type.stack.tops, type.stack.pins_upside_down);
  };
  const auto are_same = [](const model::Symmetry& one, const model::Symmetry& other) {
    return one.motion == other.motion && one.pin_images == other.pin_images;
  };
  return outline(base) == outline(changed) &&
         std::ranges::equal(base.symmetries, changed.symmetries, are_same);
}

ResponseDifference::ResponseDifference(const model::MeshType& base, const model::MeshType& changed,
                                       Basis basis, KGrid grid, std::uint64_t seed)
    : base_(base),
      changed_(changed),
      basis_(std::move(basis)),
      grid_(std::move(grid)),
      seed_(seed),
      mean_square_(mean_square_of({base, changed, 1 / grid_.reference}, seed)) {}

void ResponseDifference::sample(std::int64_t histories, const Progress& progress) {
  const MeshPair meshes(base_, changed_, 1 / grid_.reference);
  // Lighter ones would cost more time than they save of the noise.
  const double lightest_extra = std::sqrt(mean_square_) / 2;
  std::vector<std::optional<TwinHistory<CpuScorer>>> by_thread(thread_count());
  const HistoryRunner runner = [&](const Source& source, std::int64_t first, std::int64_t last,
                                   CpuScorer& scorer, int thread) {
    std::optional<TwinHistory<CpuScorer>>& kept = by_thread[thread];
    TwinHistory<CpuScorer>& twins = kept ? *kept : kept.emplace(meshes, scorer, lightest_extra);
    for (std::int64_t number = first; number < last; ++number) {
      transport::RandomStream random = source.stream(number);
      const transport::Neutron entering =
          sample_entry(base_.shape, source.face, scorer.face_groups(), source.group, random);
      scorer.enter(source.face, entering);
      twins.run(entering, random);
      twins.take_back_surplus(entering);
    }
  };

  // The base's own response must not have had these very histories.
  const std::uint64_t seed = transport::RandomStream::subkey(seed_, 1);
  const Recipe recipe{
      .grid = grid_,
      .histories = histories,
      .seed = seed,
      .earlier = sampled_ ? sampled_->source_histories : std::vector<std::int64_t>()};
  Response fresh =
      generate_response(changed_, basis_, recipe, *open_device("cpu"), progress, nullptr,
                        [&](const SamplingTask& task) { return make_cpu_sampler(task, runner); });
  if (sampled_) {
    add_histories(fresh, *sampled_);
  }
  sampled_ = std::move(fresh);
}

Response ResponseDifference::added_to(const Response& base) const {
  const Response& difference = sampled_.value();
  Response sum = base;
  sum.serial = next_serial();
  add_to(sum.currents, difference.currents);
  add_to(sum.reactions, difference.reactions);
  add_to(sum.batch_deviations, difference.batch_deviations);
  add_to(sum.batch_reactions, difference.batch_reactions);
  return sum;
}

}  // namespace cometune::response
