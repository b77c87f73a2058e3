#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <vector>

#include "cometune/solver/model/mesh_shape.hpp"

// Exact questions about areas bounded by lines and circles, for the reader only.

namespace cometune::model {

/// An area with no point this far (cm) from its edges is rounding, and counts as empty.
constexpr double sliver = 1e-6;

inline Point operator+(Point a, Point b) {
  return {a.x + b.x, a.y + b.y};
}
inline Point operator-(Point a, Point b) {
  return {a.x - b.x, a.y - b.y};
}
inline Point operator*(double factor, Point a) {
  return {factor * a.x, factor * a.y};
}
inline double dot(Point a, Point b) {
  return a.x * b.x + a.y * b.y;
}

/// A whole number of `unit`s, the same for values that differ by rounding. The steps lie where
/// typed numbers do not.
inline double quantise(double value, double unit) {
  return std::floor(value / unit + 0.381966);
}

struct Box {
  Point low;
  Point high;

  Point centre() const { return 0.5 * (low + high); }
  Box operator&(const Box& other) const;
  Box operator|(const Box& other) const;
  bool touches(const Box& other) const;
};

/// A range of z. By default it holds any mesh.
struct Heights {
  double low = -1e6;
  double high = 1e6;

  double middle() const { return (low + high) / 2; }
  bool is_empty() const { return high - low < 2 * sliver; }
  Heights operator&(Heights other) const;
  Heights operator|(Heights other) const;
};

/// A circle around `from` if it has a radius, else a straight segment.
struct Curve {
  Point from;
  Point to;
  double radius = 0;

  Box box() const;
};

using Curves = std::vector<Curve>;

/// Keeps one of each set of curves that are equal to rounding.
void remove_repeats(Curves& curves);

/// Thrown when one mesh has needed too much geometric work.
struct TooIntricate : std::exception {};

struct Region {
  Box box;
  Curves curves;  ///< all that bound it, and perhaps more
  std::function<bool(Point)> contains;
  std::int64_t* work_left = nullptr;  ///< shared by the regions of a mesh
  Heights heights;                    ///< over which the area stands

  /// The part that passes `test`, whose answer changes only across `edges`. It refers to this
  /// region, which must outlive it.
  Region part(const Box& bounds, const Curves& edges, std::function<bool(Point)> test) const;

  /// A point inside and clear of the edges, unless the region is empty.
  std::optional<Point> sample() const;

  /// The tightest box, unless the region is empty.
  std::optional<Box> extent() const;

  double area() const;

  bool clear_of_curves(Point point) const;

  /// Cuts the box into upright slabs in which no curves cross, and calls `visit` with the middle
  /// of every piece between two curves, and the slab's two x. So it reaches every area that the
  /// curves enclose. It stops when `visit` returns true.
  void sweep(const std::function<bool(Point, double, double)>& visit) const;

  void spend(std::size_t work) const;
};

}  // namespace cometune::model
