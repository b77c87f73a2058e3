#include "cometune/solver/target/bank_curve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "cometune/solver/comet/response/k_grid.hpp"
#include "cometune/solver/model/limits.hpp"
#include "cometune/solver/target/choices.hpp"
#include "cometune/solver/target/monotone_cubic.hpp"

namespace cometune::target {
namespace {

/// Tips that lie this near a face count as on it.
constexpr double margin = 5 * model::limits::shortest_length;

/// With so many, a cubic follows a sine's quarter wave to 0.2% of its rise.
constexpr int most_pieces = 8;

std::set<double> faces_of(const model::Problem& problem) {
  const double travel = problem.banks.front().travel;
  std::set<double> faces{0};
  for (const model::Mesh& mesh : problem.meshes) {
    const double top = travel / 2 + mesh.z + problem.types[mesh.type].shape.height / 2;
    faces.insert(std::min(top, travel));
  }
  faces.insert(travel);
  return faces;
}

}  // namespace

BankCurve::BankCurve(std::function<model::Problem(double)> read, std::vector<double> positions,
                     model::Problem solved, const comet::SolveSettings& settings, double target)
    : read_(std::move(read)),
      positions_(std::move(positions)),
      solved_(std::move(solved)),
      target_(target),
      solver_(settings),
      faces_(faces_of(read_(0))) {
  for (const model::MeshType& type : solved_.types) {
    histories_.try_emplace(type.digest, type.chosen_histories);
  }
  // A rodded or an unrodded mesh counts most at an end of the travel, so its histories are set
  // there.
  on_face(*std::prev(faces_.upper_bound(std::ranges::min(positions_) + margin)));
  on_face(*faces_.lower_bound(std::ranges::max(positions_) - margin));
}

model::Problem BankCurve::with_shared_settings(const SurveyedCore& core, const Step* step) {
  model::Problem problem = core.meshed();
  problem.orders = solved_.orders;
  problem.face_groups = solved_.face_groups;
  if (!problem.stated.histories) {
    // The control variate takes out most of the tips' noise, and nobody asks for their powers.
    choose_histories(problem, core.survey(),
                     step != nullptr ? std::nullopt : std::optional(target_),
                     step != nullptr ? target_ / 2 : target_ / 4);
  }
  for (const model::Mesh& mesh : problem.meshes) {
    model::MeshType& type = problem.types[mesh.type];
    const bool holds_tips = step != nullptr && !step->low->digests.contains(type.digest) &&
                            !step->high->digests.contains(type.digest);
    if (holds_tips && type.common_stream.empty()) {
      type.common_stream = fmt::format("{} {} {}", mesh.row, mesh.column,
                                       response::nearest_k_step(step->reference_k));
    }
  }
  for (model::MeshType& type : problem.types) {
    const std::string name = type.common_stream.empty() ? type.digest : type.common_stream;
    type.chosen_histories = histories_.try_emplace(name, type.chosen_histories).first->second;
    if (!type.common_stream.empty() && type.chosen_histories) {
      // A stored response with another count would not have the same histories.
      type.common_stream += fmt::format(" {}", type.chosen_histories->usual);
    }
  }
  return problem;
}

BankCurve::Value BankCurve::solve(const model::Problem& problem, double likely_k) {
  solver_.know_pilot(likely_k);
  solver_.find_solution(problem);
  const comet::Solution& solution = solver_.solution();
  responses_made_ += static_cast<int>(solution.library.generated.size());
  return {solution.k, solution.k_sigma, solution.converged()};
}

const BankCurve::OnFace& BankCurve::on_face(double position) {
  if (!on_faces_.contains(position)) {
    const SurveyedCore core(read_(position));
    OnFace found{.value = solve(with_shared_settings(core, nullptr), core.survey().k)};
    for (const model::MeshType& type : core.meshed().types) {
      found.digests.insert(type.digest);
    }
    on_faces_[position] = std::move(found);
  }
  return on_faces_.at(position);
}

BankCurve::Value BankCurve::with_tips(double position, const Step& step) {
  return solve(with_shared_settings(SurveyedCore(read_(position)), &step), step.reference_k);
}

const BankCurve::Step& BankCurve::step_between(double low, double high) {
  if (!steps_.contains(low)) {
    Step step{.low = &on_face(low), .high = &on_face(high)};
    // Steps with one reference share the responses that have their tips equally high.
    const auto is_served = [&](const OnFace* face) {
      return std::fabs(face->value.k - reference_k_) < 0.8 * response::k_span * reference_k_;
    };
    if (!is_served(step.low) || !is_served(step.high)) {
      reference_k_ = (step.low->value.k + step.high->value.k) / 2;
    }
    step.reference_k = reference_k_;
    const auto is_inside = [&](double position) { return position > low && position < high; };
    const int pieces = std::ranges::count_if(positions_, is_inside) > most_pieces ? most_pieces : 1;
    for (int node = 0; node <= pieces; ++node) {
      const double position = std::lerp(low, high, static_cast<double>(node) / pieces);
      const Value tips = with_tips(std::min(std::max(position, low + margin), high - margin), step);
      step.nodes.push_back(1 / tips.k);
      step.converged = step.converged && tips.converged;
    }
    steps_[low] = step;
  }
  return steps_.at(low);
}

BankCurve::Value BankCurve::at(double position) {
  const auto above = faces_.lower_bound(position - margin);
  if (*above - position <= margin) {
    return on_face(*above).value;
  }
  const double bottom = *std::prev(above);
  const Step& step = step_between(bottom, *above);
  double with_noise = 0;
  bool converged = step.converged;
  if (step.nodes.size() > 2) {
    with_noise = monotone_cubic(step.nodes, (position - bottom) / (*above - bottom));
  } else {
    const Value tips = with_tips(position, step);
    with_noise = 1 / tips.k;
    converged = converged && tips.converged;
  }
  const Value& low = step.low->value;
  const Value& high = step.high->value;
  const double below = std::fabs(with_noise - step.nodes.front());
  const double rest = std::fabs(with_noise - step.nodes.back());
  const double share = below > 0 ? below / (below + rest) : 0;
  const double correction =
      std::lerp(1 / low.k - step.nodes.front(), 1 / high.k - step.nodes.back(), share);
  return {.k = 1 / (with_noise + correction),
          .k_sigma = std::lerp(low.k_sigma, high.k_sigma, share),
          .converged = converged && low.converged && high.converged};
}

}  // namespace cometune::target
