#pragma once

#include "cometune/solver/model/entry.hpp"
#include "cometune/solver/model/problem.hpp"

// A Legendre series that is cut short goes negative at some angles. Transport can follow it as it
// is, with weights of both signs whose noise grows at each collision. Or it can use discrete
// angles, which add no noise, but have higher moments where the series has none.

namespace cometune::model {

/// How far a neutron is followed before its weight is added to those of others.
enum class Tracking { within_meshes, through_core };

/// Sets `Material::signed_series` where discrete angles would move k and the noise can be borne.
/// Where it cannot, it adds a warning or refuses. `source` locates the messages.
void choose_for_negative_series(Problem& problem, Tracking tracking, const Entry& source);

/// A problem that was read for responses, with the choices of whole-core Monte Carlo.
Problem tracked_through_core(Problem problem);

/// The same where k is roughly known. If that shows the leakage to be small, angles serve.
Problem tracked_through_core(Problem problem, double k);

}  // namespace cometune::model
