#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cometune/solver/target/targeted_solver.hpp"

namespace cometune::target {

/// The k of a core as a continuous function of one bank's position.
///
/// With the tips on a face between two layers of meshes, all responses are shared with the other
/// positions. A mesh that holds tips has a response of its own, whose noise can exceed the worth of
/// a short step. So those responses use common random numbers, and what noise they share is
/// measured with the tips just inside each end of the mesh, and taken out as a control variate:
///
///   ρ(z) = ρₜ(z) + (1 − w) (ρ₀ − ρₜ(z₀)) + w (ρ₁ − ρₜ(z₁)).
///
/// Here ρ = 1 / k, ρ₀ and ρ₁ are its values with the tips on the faces, ρₜ is what the tips' own
/// responses give, and w is the share of the mesh's worth that those put below z. Where many
/// positions lie in one mesh, ρₜ is interpolated from a few.
class BankCurve {
 public:
  struct Value {
    double k = 0;
    double k_sigma = 0;
    bool converged = false;
  };

  /// All positions take the expansion and the responses of `solved`.
  BankCurve(std::function<model::Problem(double)> read, std::vector<double> positions,
            model::Problem solved, const comet::SolveSettings& settings, double target);

  Value at(double position);
  int responses_made() const { return responses_made_; }

 private:
  struct OnFace {
    Value value;
    std::set<std::string> digests;  ///< of its mesh types
  };
  /// The travel between two neighbouring faces.
  struct Step {
    const OnFace* low = nullptr;
    const OnFace* high = nullptr;
    double reference_k = 0;  ///< at which the tips' responses are made
    /// ρₜ at even distances from face to face. There are two, unless it is interpolated.
    std::vector<double> nodes;
    bool converged = true;
  };

  model::Problem with_shared_settings(const SurveyedCore& core, const Step* step);
  Value solve(const model::Problem& problem, double likely_k);
  const OnFace& on_face(double position);
  Value with_tips(double position, const Step& step);
  const Step& step_between(double low, double high);

  std::function<model::Problem(double)> read_;
  std::vector<double> positions_;  ///< that will be asked for
  model::Problem solved_;
  double target_;
  comet::CometSolver solver_;
  std::set<double> faces_;  ///< their heights above the bottom of the core
  /// By digest, or by common stream.
  std::map<std::string, std::optional<model::ChosenHistories>> histories_;
  std::map<double, OnFace> on_faces_;
  std::map<double, Step> steps_;  ///< by their lower faces
  double reference_k_ = 0;        ///< of the last step
  int responses_made_ = 0;
};

}  // namespace cometune::target
