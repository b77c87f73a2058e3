#include "cometune/solver/target/anchor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "cometune/solver/comet/uncertainty/uncertainty.hpp"
#include "cometune/solver/target/choices.hpp"

namespace cometune::target {
namespace {

using response::batch_count;

/// The σ that is aimed at is this share of the change in k, but no less than a tenth of a pcm.
constexpr double wanted_relative_sigma = 0.005;
constexpr double least_wanted_sigma = 1e-6;

/// A difference with the mean square v and n histories has v · N / n times the variance of a
/// response with N. The first n makes that a sixteenth, so that the change of the powers is as much
/// less noisy. A few million in all cost less than the second solve that they mostly spare.
double first_histories(double mean_square, double of_parent, double of_all_parents) {
  constexpr double cheap = 2e6;
  const double share = std::min(std::max(16 * mean_square, cheap / of_all_parents), 1.0);
  return std::min(share * of_parent, cheap);
}

/// The batches leave out the high orders. Those have little of the noise of k, but much of a
/// void's.
double unseen_variance(const Anchor& anchor) {
  const std::vector<double> variances = comet::k_variances(anchor.k_deviations);
  return std::reduce(variances.begin(), variances.end()) / 100;
}

}  // namespace

bool Anchor::suits(const model::Problem& meshed) const {
  const model::MeshShape& own = problem.types.front().shape;
  const model::MeshShape& other = meshed.types.front().shape;
  return !meshed.has_walls() && meshed.groups == problem.groups && own.sides == other.sides &&
         own.three_dimensional() == other.three_dimensional();
}

AnchoredCore::AnchoredCore(const Anchor& anchor, const SurveyedCore& core, double target,
                           const Context& context)
    : anchor_(anchor), context_(context), problem_(core.meshed()), parents_(problem_.types.size()) {
  problem_.orders = anchor.problem.orders;
  problem_.face_groups = anchor.problem.face_groups;
  problem_.histories = anchor.problem.histories;
  problem_.stated = anchor.problem.stated;
  problem_.seed = anchor.problem.seed;
  if (!problem_.stated.histories) {
    choose_histories(problem_, core.survey(), target, target / 4);
  }
  for (int type = 0; type < std::ssize(problem_.types); ++type) {
    context.reporter.poll();
    relate(type);
  }
  double of_all_parents = 0;
  for (const auto& [type, difference] : differences_) {
    of_all_parents += histories_of_parent(type);
  }
  std::map<int, double> histories;
  for (const auto& [type, difference] : differences_) {
    histories[type] =
        first_histories(difference.mean_square(), histories_of_parent(type), of_all_parents);
  }
  sample(histories);
}

void AnchoredCore::relate(int type) {
  model::MeshType& mesh = problem_.types[type];
  const std::vector<model::MeshType>& known = anchor_.problem.types;
  const auto same = std::ranges::find(known, mesh.digest, &model::MeshType::digest);
  const int parent =
      same != known.end() ? static_cast<int>(same - known.begin()) : parent_in_place_of(type);
  if (!response::are_akin(known[parent], mesh)) {
    return;
  }
  if (same == known.end()) {
    response::ResponseDifference difference(known[parent], mesh, response::Basis(problem_),
                                            response_of(parent).response.grid, problem_.seed);
    if (!(difference.mean_square() < 1)) {
      return;
    }
    differences_.emplace(type, std::move(difference));
  }
  parents_[type] = parent;
  mesh.chosen_histories = known[parent].chosen_histories;
}

int AnchoredCore::parent_in_place_of(int type) const {
  const model::Mesh& first = *std::ranges::find(problem_.meshes, type, &model::Mesh::type);
  const auto distance = [&](const model::Mesh& mesh) {
    return std::hypot(mesh.centre.x - first.centre.x, mesh.centre.y - first.centre.y,
                      mesh.z - first.z);
  };
  return std::ranges::min_element(anchor_.problem.meshes, {}, distance)->type;
}

const response::KeptResponse& AnchoredCore::response_of(int parent) const {
  return anchor_.responses.at(response::keeping_key(anchor_.problem, parent));
}

double AnchoredCore::histories_of_parent(int type) const {
  return static_cast<double>(response_of(parents_[type].value()).histories);
}

void AnchoredCore::sample(const std::map<int, double>& histories) {
  double total = 0;
  for (const auto& [type, count] : histories) {
    total += count;
  }
  if (total == 0) {
    return;
  }
  context_.reporter.say(
      fmt::format("Sampling the change of {} distinct meshes, {:.3g} histories in all",
                  histories.size(), total));
  const Progress progress = context_.reporter.start("Changes");
  double done = 0;
  for (const auto& [type, count] : histories) {
    const double share = count / total;
    differences_.at(type).sample(std::llround(count),
                                 [&](double fraction) { progress(done + share * fraction); });
    done += share;
  }
}

bool AnchoredCore::needs_own_responses() const {
  return std::ranges::count(parents_, std::optional<int>()) > 0;
}

response::KeptResponses AnchoredCore::responses() const {
  response::KeptResponses kept;
  for (int type = 0; type < std::ssize(parents_); ++type) {
    const std::optional<int> parent = parents_[type];
    if (!parent) {
      continue;
    }
    const response::KeptResponse& base = response_of(*parent);
    const auto difference = differences_.find(type);
    kept[response::keeping_key(problem_, type)] =
        difference == differences_.end()
            ? base
            : response::KeptResponse{
                  difference->second.added_to(base.response), {}, base.histories};
  }
  return kept;
}

/// A mesh and its parent have the same batches, so their deviations cancel batch by batch.
std::vector<double> AnchoredCore::variances(const comet::Solution& solution) const {
  const std::size_t known = anchor_.problem.types.size();
  std::vector<double> deviations = anchor_.k_deviations;
  deviations.resize((known + parents_.size()) * batch_count);
  for (std::size_t type = 0; type < parents_.size(); ++type) {
    const std::size_t family = parents_[type].value_or(known + type);
    for (int batch = 0; batch < batch_count; ++batch) {
      deviations[family * batch_count + batch] -= solution.k_deviations[type * batch_count + batch];
    }
  }
  return comet::k_variances(deviations);
}

double AnchoredCore::dk_sigma(const comet::Solution& solution) const {
  const std::vector<double> all = variances(solution);
  const double unseen = needs_own_responses() ? unseen_variance(anchor_) : 0;
  return std::sqrt(std::reduce(all.begin(), all.end(), unseen));
}

bool AnchoredCore::drop_noisy_differences(const std::vector<double>& variances) {
  const std::vector<double> of_anchor = comet::k_variances(anchor_.k_deviations);
  const double slight = unseen_variance(anchor_);
  std::vector<int> noisy;
  for (const auto& [type, difference] : differences_) {
    const int parent = parents_[type].value();
    const double share = static_cast<double>(difference.histories()) / histories_of_parent(type);
    // Two separate responses would have twice the variance of one.
    if (share * variances[parent] > std::max(2 * of_anchor[parent], slight)) {
      noisy.push_back(type);
    }
  }
  for (const int type : noisy) {
    parents_[type].reset();
    differences_.erase(type);
  }
  return !noisy.empty();
}

bool AnchoredCore::refine(const comet::Solution& solution) {
  const std::vector<double> all = variances(solution);
  if (drop_noisy_differences(all)) {
    return true;
  }
  std::set<int> families;
  for (const auto& [type, difference] : differences_) {
    families.insert(parents_[type].value());
  }
  double reducible = 0;
  for (const int family : families) {
    reducible += all[family];
  }
  // Little is gained by going far below the noise of the other meshes.
  const double others = std::reduce(all.begin(), all.end()) - reducible;
  const double sigma =
      std::max(wanted_relative_sigma * std::fabs(solution.k - anchor_.k), least_wanted_sigma);
  const double growth = reducible / std::max(sigma * sigma, others);

  std::map<int, double> histories;
  for (const auto& [type, difference] : differences_) {
    const auto present = static_cast<double>(difference.histories());
    const double wanted = std::min(1.2 * growth * present, histories_of_parent(type));
    if (wanted > 2 * present) {
      histories[type] = wanted;
    }
  }
  sample(histories);
  return !histories.empty();
}

}  // namespace cometune::target
