#pragma once

#include <vector>

#include "cometune/solver/model/geometry/images.hpp"
#include "cometune/solver/results/rates.hpp"

namespace cometune::meshing {

/// Makes the sector of a symmetric core into a core of its own, which has the same k.
///
/// Of meshes that are images of each other, it keeps the first. A neutron that crosses into any of
/// them is moved into that one. A mesh on a line of symmetry stays whole, and so keeps its
/// response, but of its faces that are images of each other neutrons enter only the first:
///
///          ┊                   The two sides of A lead to the same face of B, and B leads back to
///      ┌───┊───┬───────┐       one of them. Transport is linear and A is symmetric, so what really
///    ┌─┼   A   ⇄   B   │       happens in A is what happens here, added to its mirror image.
///    │ └───┊───┴─↑─────┘
///    └─────┊─────┘
///
/// So the rates of a mesh are the mean over the symmetry's motions of what each takes there.
class Folding {
 public:
  /// The problem must outlive this.
  explicit Folding(const model::Problem& sector);

  bool changes_anything() const { return !images_.empty(); }
  model::Problem folded_problem() const;

  /// For each fission neutron born in the whole core.
  results::Rates unfolded(const results::Rates& folded) const;
  results::PowerNoise unfolded(const results::PowerNoise& noise,
                               const results::Rates& folded) const;
  /// Of values that go as the folded problem's `fissions`, and are relative to them.
  std::vector<double> unfolded_errors(const std::vector<double>& errors,
                                      const std::vector<double>& fissions) const;
  std::vector<double> unfolded_importance(const std::vector<double>& importance) const;

 private:
  /// The first mesh among a mesh's images.
  int keeper_of(int mesh) const;
  model::Link folded_link(int mesh, int face) const;

  /// What a mesh has one or more values for.
  enum class Items { mesh, faces, pins, slices };
  std::size_t count_of(Items items, int mesh) const;
  std::vector<double> spread(const std::vector<double>& values, Items items) const;

  const model::Problem& sector_;
  std::vector<std::vector<model::Image>> images_;
  std::vector<int> kept_;     ///< the sector's meshes that the folded problem has
  std::vector<int> numbers_;  ///< by the sector's meshes, the place of its keeper among those
};

}  // namespace cometune::meshing
