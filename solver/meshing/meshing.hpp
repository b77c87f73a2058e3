#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "cometune/solver/meshing/cutting.hpp"
#include "cometune/solver/meshing/folding.hpp"
#include "cometune/solver/meshing/grouping.hpp"
#include "cometune/solver/meshing/joining.hpp"
#include "cometune/solver/meshing/stretch.hpp"
#include "cometune/solver/results/results.hpp"

namespace cometune::meshing {

/// What a solver found, on the user's meshes. What is absent needed no change.
struct Unmeshed {
  std::optional<results::Rates> rates;
  std::optional<results::PowerNoise> noise;
  std::vector<double> importance;
};

/// The way from the user's map to the meshes that COMET solves, and back. The problem is folded and
/// stretched, and its large meshes are cut. Narrow ones are then grouped into blocks, needless void
/// is dropped, and thin layers are joined. See docs/theory/meshes.md.
class Meshing {
 public:
  /// Counts the rates in the meshes of `cells()`, from the fissions and production of `source`.
  using Counter = std::function<results::Rates(const results::Rates& source)>;

  /// Null if no meshes of at most `widest` cm can be made. The problem must outlive it.
  static std::unique_ptr<Meshing> within(const model::Problem& given, double widest);

  Meshing(const model::Problem& given, Folding folding, Stretch stretch, model::Problem stretched,
          Parts parts, double widest);
  Meshing(const Meshing&) = delete;
  Meshing& operator=(const Meshing&) = delete;

  const model::Problem& solved() const { return joining_.joined_problem(); }
  bool changes_pitch() const {
    return solved().types.front().shape.pitch != stretched_.types.front().shape.pitch;
  }

  /// Whether `undone` calls its counter.
  bool needs_count() const { return grouping_.changes_anything(); }
  const model::Problem& cells() const { return cutting_.cut_problem(); }

  Unmeshed undone(const results::Results& solved, const Counter& count) const;
  /// Of values that go as the `fissions` of the `solved` rates, and are relative to them.
  std::vector<double> undone_errors(std::vector<double> errors, const results::Rates& solved) const;

 private:
  std::vector<double> slices_of_cells(std::vector<double> values) const;

  const model::Problem& given_;
  Folding folding_;
  Stretch stretch_;
  model::Problem stretched_;
  Cutting cutting_;
  Grouping grouping_;
  Joining joining_{grouping_.grouped_problem()};
};

}  // namespace cometune::meshing
