#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>

#include "cometune/solver/model/entry.hpp"
#include "cometune/solver/model/geometry.hpp"

namespace cometune::model {

/// With a radius, a cylinder or a sphere around (`point`, `z`). With a `quadric`, that surface with
/// its origin there. Else the plane through that place whose positive side (`normal`, `normal_z`),
/// of length 1, points to.
struct Surface {
  Point point;
  Point normal;
  double radius = 0;
  double z = 0;
  double normal_z = 0;
  bool curved_in_z = false;  ///< a sphere, or a cylinder that lies on its side
  Point axis;                ///< of such a cylinder, of length 1
  std::shared_ptr<const Branch> quadric;

  bool varies_along_z() const {
    return quadric ? quadric->varies_along_z() : curved_in_z || normal_z != 0;
  }
  bool is_level() const { return !quadric && radius == 0 && normal.x == 0 && normal.y == 0; }
  bool is_sphere() const { return curved_in_z && axis.x == 0 && axis.y == 0; }

  /// The test that sends its negative side `below`.
  Branch branch(int below, int above) const;

  /// The same for surfaces that coincide to rounding, however they were described. Not for a
  /// `quadric`.
  std::array<double, 10> key() const;
};

Surface read_surface(const Entry& entry);
std::map<std::string, Surface> read_surfaces(const Entry& surfaces);

struct Triple {
  Point across;
  double z = 0;
};

/// Reads [X, Y, Z], or [X, Y] with a z of 0.
Triple read_triple(const Entry& entry);

}  // namespace cometune::model
