#include "cometune/solver/target/bank_curve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "cometune/solver/comet/response/k_grid.hpp"
#include "cometune/solver/model/limits.hpp"
#include "cometune/solver/target/choices.hpp"

namespace cometune::target {
namespace {

/// Tips that lie this near a face count as on it.
constexpr double margin = 5 * model::limits::shortest_length;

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

BankCurve::BankCurve(std::function<model::Problem(double)> read, model::Problem solved,
                     const comet::SolveSettings& settings, double target)
    : read_(std::move(read)),
      solved_(std::move(solved)),
      target_(target),
      solver_(settings),
      faces_(faces_of(read_(0))) {
  for (const model::MeshType& type : solved_.types) {
    histories_.try_emplace(type.digest, type.chosen_histories);
  }
}

model::Problem BankCurve::with_shared_settings(const SurveyedCore& core, const Step* step) {
  model::Problem problem = core.meshed();
  problem.orders = solved_.orders;
  problem.face_groups = solved_.face_groups;
  if (!problem.stated.histories) {
    // The control variate takes out most of the tips' noise, and nobody asks for their powers.
    choose_histories(problem, core.survey(),
                     step != nullptr ? std::nullopt : std::optional(target_),
                     step != nullptr ? target_ : target_ / 4);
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

void BankCurve::plan_for(double position) {
  with_shared_settings(SurveyedCore(read_(position)), nullptr);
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
    step.above_low = with_tips(low + margin, step);
    step.below_high = with_tips(high - margin, step);
    steps_[low] = step;
  }
  return steps_.at(low);
}

BankCurve::Value BankCurve::at(double position) {
  const auto above = faces_.lower_bound(position - margin);
  if (*above - position <= margin) {
    return on_face(*above).value;
  }
  const Step& step = step_between(*std::prev(above), *above);
  const Value tips = with_tips(position, step);
  const Value& low = step.low->value;
  const Value& high = step.high->value;
  const double below = std::fabs(1 / tips.k - 1 / step.above_low.k);
  const double rest = std::fabs(1 / tips.k - 1 / step.below_high.k);
  const double share = below > 0 ? below / (below + rest) : 0;
  const double correction =
      std::lerp(1 / low.k - 1 / step.above_low.k, 1 / high.k - 1 / step.below_high.k, share);
  return {.k = 1 / (1 / tips.k + correction),
          .k_sigma = std::lerp(low.k_sigma, high.k_sigma, share),
          .converged = tips.converged && low.converged && high.converged &&
                       step.above_low.converged && step.below_high.converged};
}

}  // namespace cometune::target
