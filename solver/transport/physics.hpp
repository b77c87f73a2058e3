#pragma once

#include <vector>

#include "cometune/solver/model/material.hpp"

namespace cometune::transport {

/// One way for a collision to end.
struct Outcome {
  int group = 0;
  bool fission = false;
  bool discrete = false;  ///< `kernel` is the place of one cosine, not of a series
  float sign = 1;         ///< of an isotropic outcome's cross section
  int kernel = -1;  ///< where its angular series starts in PhysicsView::kernels; −1 if isotropic
};

/// A slot of an alias table, which picks among any number of outcomes in constant time.
struct AliasSlot {
  double threshold = 1;  ///< the share of this slot that goes to the first outcome
  Outcome outcomes[2];
};

/// What one material does to the neutrons of one group. Rates are per tentative collision.
struct Interaction {
  double collision_probability = 0;  ///< total over the group's majorant
  double fission_rate = 0;
  double production_rate = 0;
  double absorption_rate = 0;  ///< the total less the neutrons that scattering gives back
  double weight_factor = 0;    ///< neutrons out of a collision, counting negative ones as positive
  int first_slot = 0;
  int slots = 0;
  /// Where a signed series stands in for discrete angles: the interaction that has those, and how
  /// much larger the weights are than there.
  int by_angles = -1;
  float growth = 1;
};

/// The tables of Physics, as host and device read them.
struct PhysicsView {
  int groups = 0;
  int legendre_order = 0;
  const double* tentative_paths = nullptr;    ///< by group: 1 / majorant, cm
  const Interaction* interactions = nullptr;  ///< [material][group], then all `by_angles`
  const AliasSlot* slots = nullptr;
  /// Single cosines, and Legendre series scaled so that no value exceeds 1 in size.
  const double* kernels = nullptr;
};

/// A mesh's cross sections, arranged for delta tracking with collisions that never branch or kill:
/// one neutron always leaves, scattered or born of fission, and its weight carries the rest.
///
/// A Legendre kernel that goes negative becomes discrete angles with the same moments. It gives
/// negative weights instead where there are no such angles, or the material has `signed_series`.
class Physics {
 public:
  /// Fission emits ν · `fission_scale` neutrons: 1/k for responses, 0 to leave fission to a bank.
  Physics(const std::vector<model::Material>& materials, double fission_scale);

  /// `upload(const std::vector<T>&)` returns a `const T*` to a copy.
  template <class Upload>
  PhysicsView view(Upload&& upload) const {
    return {groups_,        legendre_order_, upload(tentative_paths_), upload(interactions_),
            upload(slots_), upload(kernels_)};
  }
  PhysicsView view() const {
    return view([](const auto& items) { return items.data(); });
  }

 private:
  enum class Negative { angles, series };

  Interaction make_interaction(const model::Material& material, int group, double fission_scale,
                               Negative negative);
  void add_kernel(const std::vector<double>& moments, double peak, int to, Negative negative,
                  std::vector<Outcome>& outcomes, std::vector<double>& sizes);

  int groups_ = 0;
  int legendre_order_ = 0;
  std::vector<double> tentative_paths_;
  std::vector<Interaction> interactions_;
  std::vector<AliasSlot> slots_;
  std::vector<double> kernels_;
};

}  // namespace cometune::transport
