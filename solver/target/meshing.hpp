#pragma once

#include <optional>
#include <vector>

#include "cometune/solver/results/results.hpp"
#include "cometune/solver/target/cutting.hpp"
#include "cometune/solver/target/joining.hpp"
#include "cometune/solver/target/stretch.hpp"

namespace cometune::target {

/// What a solver found, on the user's meshes. What is absent needed no change.
struct Unmeshed {
  std::optional<results::Rates> rates;
  std::optional<results::PowerNoise> noise;
  std::vector<double> importance;
};

/// The way from the user's map to the meshes that are solved, and back. The problem is stretched,
/// its tall layers are cut, and then its thin ones are joined.
class Meshing {
 public:
  /// The problem must outlive this.
  explicit Meshing(const model::Problem& given) : given_(given) {}
  Meshing(const Meshing&) = delete;
  Meshing& operator=(const Meshing&) = delete;

  /// Monte Carlo has no faces to mind, so its problem is only stretched.
  const model::Problem& for_monte_carlo() const { return stretched_; }
  const model::Problem& for_comet() const { return joining_.joined_problem(); }

  Unmeshed from_monte_carlo(const results::Results& solved) const;
  Unmeshed from_comet(const results::Results& solved) const;
  /// Of values that go as the `Rates::fissions` of COMET.
  std::vector<double> slices_from_comet(std::vector<double> values) const;

 private:
  void undo_stretch(const results::Results& solved, Unmeshed& found) const;

  const model::Problem& given_;
  Stretch stretch_{given_};
  model::Problem stretched_ = stretch_.applied_to(given_);
  Cutting cutting_{stretched_};
  Joining joining_{cutting_.cut_problem()};
};

}  // namespace cometune::target
