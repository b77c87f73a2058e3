#pragma once

#include <cmath>
#include <numbers>

#include "cometune/base/host_device.hpp"

namespace cometune::model {

/// x east, y north; cm.
struct Point {
  double x = 0;
  double y = 0;
};

/// A prism centred on the origin. Side face f has its outward normal at f · 360° / sides,
/// counter-clockwise from east; in 3-D the bottom and top faces follow.
struct MeshShape {
  int sides = 4;       ///< 4 or 6
  double pitch = 0;    ///< flat to flat, from west to east
  double height = 0;   ///< 0 in 2-D, where a mesh has no ends
  double pitch_y = 0;  ///< from south to north; 0 unless it is an oblong

  COMETUNE_HOST_DEVICE bool three_dimensional() const { return height > 0; }
  COMETUNE_HOST_DEVICE bool is_oblong() const { return pitch_y > 0; }
  bool is_square() const { return sides == 4 && !is_oblong(); }
  COMETUNE_HOST_DEVICE int faces() const { return three_dimensional() ? sides + 2 : sides; }
  COMETUNE_HOST_DEVICE int bottom() const { return sides; }
  COMETUNE_HOST_DEVICE int top() const { return sides + 1; }

  COMETUNE_HOST_DEVICE int opposite(int face) const {
    return face < sides ? (face + sides / 2) % sides : bottom() + top() - face;
  }
  /// From a side face to the opposite one.
  COMETUNE_HOST_DEVICE double width(int face) const {
    return is_oblong() && face % 2 == 1 ? pitch_y : pitch;
  }
  double least_width() const { return std::fmin(width(0), width(1)); }
  double greatest_width() const { return std::fmax(width(0), width(1)); }
  COMETUNE_HOST_DEVICE double side_length(int face = 0) const {
    return sides == 4 ? width(face + 1) : pitch * std::numbers::inv_sqrt3;
  }
  /// From its southern end to its northern one.
  COMETUNE_HOST_DEVICE double depth() const { return sides == 4 ? width(1) : 2 * side_length(); }
  /// The area of the cross-section.
  COMETUNE_HOST_DEVICE double area() const { return sides * side_length() * pitch / 4; }
  /// In 2-D, for each cm of height.
  double face_area(int face) const {
    return face < sides ? side_length(face) * (three_dimensional() ? height : 1) : area();
  }

  /// The same with every side face moved outwards.
  MeshShape widened(double margin) const {
    return {sides, pitch + 2 * margin, height, is_oblong() ? pitch_y + 2 * margin : 0};
  }
  /// Whether a turn by `turns` · 360° / sides takes it onto itself.
  bool can_turn(int turns) const { return !is_oblong() || turns % 2 == 0; }

  /// The outward normal of a side face.
  COMETUNE_HOST_DEVICE Point normal(int face) const {
    const int half = sides / 2;
    const double sign = face < half ? 1 : -1;
    const int step = face % half;
    if (step == 0) {
      return {sign, 0};
    }
    if (sides == 4) {
      return {0, sign};
    }
    return {step == 1 ? sign / 2 : -sign / 2, sign * std::numbers::sqrt3 / 2};
  }

  COMETUNE_HOST_DEVICE bool contains(Point point) const {
    for (int face = 0; face < sides / 2; ++face) {
      const Point outward = normal(face);
      if (std::fabs(outward.x * point.x + outward.y * point.y) > width(face) / 2) {
        return false;
      }
    }
    return true;
  }
};

/// A motion that takes a mesh's shape onto itself: first y → −y if `mirrored`, then a
/// counter-clockwise turn by `turns` · 360° / sides. z stays as it is.
struct Motion {
  int turns = 0;
  bool mirrored = false;

  bool operator==(const Motion&) const = default;

  /// This motion, made after `first`.
  Motion after(const MeshShape& shape, Motion first) const {
    return {(turns + (mirrored ? shape.sides - first.turns : first.turns)) % shape.sides,
            mirrored != first.mirrored};
  }

  Motion inverse(const MeshShape& shape) const {
    return mirrored ? *this : Motion{(shape.sides - turns) % shape.sides};
  }

  /// The image of a point or of a direction.
  COMETUNE_HOST_DEVICE Point operator()(const MeshShape& shape, Point point) const {
    const Point turn = shape.normal(turns);
    const double y = mirrored ? -point.y : point.y;
    return {turn.x * point.x - turn.y * y, turn.y * point.x + turn.x * y};
  }

  /// The image of a face.
  int face(const MeshShape& shape, int original) const {
    if (original >= shape.sides) {
      return original;
    }
    return (turns + (mirrored ? shape.sides - original : original)) % shape.sides;
  }
};

}  // namespace cometune::model
