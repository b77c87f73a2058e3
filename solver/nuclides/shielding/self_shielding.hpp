#pragma once

#include <vector>

#include "cometune/solver/nuclides/shielding/mixtures.hpp"
#include "cometune/solver/nuclides/shielding/slowing_down.hpp"
#include "cometune/solver/nuclides/shielding/sweep.hpp"

namespace cometune::nuclides {

/// Makes the cross sections of a lattice's regions from their nuclides, by the subgroup method. See
/// docs/theory/self-shielding.md.
///
/// A fixed-source problem on the lattice's own geometry gives the flux of every subgroup in every
/// region, which weights the cross sections. A superhomogenisation (SPH) factor then makes the
/// groups absorb what their subgroups did (Hébert, Nucl. Sci. Eng. 113 (1993) 227).
class SelfShielding {
 public:
  /// The library and the device must outlive it.
  SelfShielding(const Lattice& lattice, Library& library, Device& device);

  /// Its densities may be changed.
  Mixtures& mixtures() { return mixtures_; }

  /// By region, for the present densities. It starts from the flux that it found last.
  const std::vector<model::Material>& shield();

  /// The regions' volumes, in any unit.
  const std::vector<double>& volumes() const { return sweeper_.rays().volumes; }

 private:
  SelfShielding(const std::vector<const model::Material*>& regions, const Lattice& lattice,
                Library& library, Device& device);

  int regions() const { return static_cast<int>(materials_.size()); }
  template <class Table>
  auto row(Table& table, int region) const {
    const std::size_t width = table.size() / regions();
    return std::span(table).subspan(region * width, width);
  }

  void find_fixed_sources();
  /// One iteration. Returns the largest relative change of a group's collisions.
  double iterate(const RaySample& sample, std::vector<float>& flux);
  void find_factors();
  Weighting weighting_by(const std::vector<float>& flux) const;

  const GroupStructure& structure_;
  std::vector<model::Material> materials_;
  Mixtures mixtures_;
  SlowingDown slowing_down_;
  Sweeper sweeper_;
  SubgroupData data_;
  std::vector<float> fixed_sources_;  ///< these three are [region][column]
  std::vector<float> sources_;        ///< over the total
  std::vector<float> rough_flux_;     ///< from the few rays
  std::vector<float> factors_;        ///< [region][group]
};

}  // namespace cometune::nuclides
