#pragma once

#include <cmath>
#include <string>

#include "cometune/solver/comet/basis/basis_view.hpp"
#include "cometune/solver/comet/response/reaction_rows.hpp"
#include "cometune/solver/transport/collision.hpp"
#include "cometune/solver/transport/flight.hpp"
#include "cometune/solver/transport/stray_neutron.hpp"

namespace cometune::response {

/// An entering neutron in one of the groups of a face group. That is drawn last, so the place and
/// the heading can be drawn again without it.
COMETUNE_HOST_DEVICE inline transport::Neutron sample_entry(const model::MeshShape& shape, int face,
                                                            const FaceGroupsView& groups,
                                                            int face_group,
                                                            transport::RandomStream& random) {
  transport::Neutron neutron = transport::sample_entry(shape, face, 0, random);
  neutron.group = groups.sample_group(face_group, random);
  return neutron;
}

/// Calls use(row, score) for what a tentative collision in a pin adds to that pin's details.
template <class Use>
COMETUNE_HOST_DEVICE void for_each_pin_detail(const ReactionRows& rows,
                                              const transport::PhysicsView& physics,
                                              const transport::Neutron& neutron, int pin,
                                              const transport::Interaction& material, Use&& use) {
  use(rows.pin_absorption(pin), neutron.weight * material.absorption_rate);
  use(rows.pin_production(pin), neutron.weight * material.production_rate);
  use(rows.pin_flux(pin, neutron.group), neutron.weight * physics.tentative_paths[neutron.group]);
}

/// Weights are kept between these by roulette and splitting.
inline constexpr double lightest_weight = 0.25;
inline constexpr double heaviest_weight = 2.5;

/// What a history waits for, or how it ended.
enum class HistoryState {
  flying,
  colliding,
  leaving,
  settling,  ///< its neutron is gone, too heavy, or of a new generation
  finished,
  undefined_region,
  endless,
};

/// An entering neutron and its offspring, until all have left the mesh or died. Besides what
/// transport::Flights tell it, the scorer hears of
///
///   absorb(weight)            weight lost,
///   produce(weight)           weight born of fission, at the reference k,
///   leave(face, neutron)      an exit, and
///   end_generation(number)    that the scores since the last such call belong to that generation.
///
/// These are the weights really carried, not their expectations, so every history balances exactly.
class History {
 public:
  /// Neutrons that were split off wait in `waiting`, which has room for this many.
  static constexpr int most_waiting = 12;

  COMETUNE_HOST_DEVICE History(const transport::Neutron& entering, transport::RandomStream random,
                               transport::Neutron* waiting)
      : neutron_(entering), random_(random), waiting_(waiting) {}

  COMETUNE_HOST_DEVICE const transport::Neutron& neutron() const { return neutron_; }

  /// Takes it to its end. A GPU instead calls the four events below itself, each when enough of a
  /// warp's threads wait for it.
  template <class Scorer, class Flights>
  HistoryState run(const transport::MeshView& mesh, Scorer& scorer, const Flights& flights) {
    HistoryState state = HistoryState::flying;
    while (state == HistoryState::flying) {
      state = fly(mesh, scorer, flights);
      if (state == HistoryState::colliding) {
        state = collide(mesh.physics, scorer);
      } else if (state == HistoryState::leaving) {
        state = leave(mesh, scorer);
      }
      if (state == HistoryState::settling) {
        state = settle(scorer);
      }
    }
    return state;
  }

  /// One hop.
  template <class Scorer, class Flights>
  COMETUNE_HOST_DEVICE HistoryState fly(const transport::MeshView& mesh, Scorer& scorer,
                                        const Flights& flights) {
    using Kind = transport::FlightEnd::Kind;
    const transport::FlightEnd end =
        flights.hop(mesh, neutron_, transport::HopDraw::from(random_.bits()), scorer);
    interaction_ = end.interaction;
    if (end.kind == Kind::goes_on) {
      return HistoryState::flying;
    }
    if (end.kind == Kind::collision) {
      return HistoryState::colliding;
    }
    return end.kind == Kind::face ? HistoryState::leaving : HistoryState::undefined_region;
  }

  template <class Scorer>
  COMETUNE_HOST_DEVICE HistoryState collide(const transport::PhysicsView& physics, Scorer& scorer) {
    const double before = neutron_.weight;
    const bool fission =
        transport::collide(physics, *interaction_, neutron_, random_, lightest_weight);
    scorer.absorb(fission ? before : before - neutron_.weight);
    if (++collisions_ >= transport::most_collisions) {
      return HistoryState::endless;
    }
    is_newborn_ = fission;
    const bool goes_on = !fission && neutron_.weight != 0 && !is_too_heavy();
    return goes_on ? HistoryState::flying : HistoryState::settling;
  }

  template <class Scorer>
  COMETUNE_HOST_DEVICE HistoryState leave(const transport::MeshView& mesh, Scorer& scorer) {
    const int face = transport::fly_to_face(mesh, neutron_, scorer);
    scorer.leave(face, neutron_);
    neutron_.weight = 0;
    is_newborn_ = false;
    return HistoryState::settling;
  }

  template <class Scorer>
  COMETUNE_HOST_DEVICE HistoryState settle(Scorer& scorer) {
    if (is_newborn_) {
      scorer.produce(neutron_.weight);
    }
    if (is_newborn_ || neutron_.weight == 0) {
      scorer.end_generation(neutron_.generation);
    }
    neutron_.generation += int{is_newborn_};
    if (neutron_.weight == 0) {
      if (waiting_count_ == 0) {
        return HistoryState::finished;
      }
      neutron_ = waiting_[--waiting_count_];
    }
    while (is_too_heavy() && waiting_count_ < most_waiting) {
      neutron_.weight /= 2;
      waiting_[waiting_count_++] = neutron_;
    }
    return HistoryState::flying;
  }

 private:
  COMETUNE_HOST_DEVICE bool is_too_heavy() const {
    return std::fabs(neutron_.weight) > heaviest_weight;
  }

  transport::Neutron neutron_;
  transport::RandomStream random_;
  const transport::Interaction* interaction_ = nullptr;  ///< of the last hop
  transport::Neutron* waiting_;
  int waiting_count_ = 0;
  int collisions_ = 0;
  bool is_newborn_ = false;  ///< the last event was a fission
};

/// Throws the InputError for a history that went astray at `position` in the named mesh.
inline void report_if_astray(HistoryState state, const std::string& mesh,
                             transport::Vector position) {
  if (state == HistoryState::undefined_region) {
    transport::report_undefined_region(mesh, position);
  }
  if (state == HistoryState::endless) {
    transport::report_endless_history(mesh);
  }
}

}  // namespace cometune::response
