#include <algorithm>
#include <cmath>

#include "cometune/solver/model/geometry/region.hpp"

namespace cometune::model {
namespace {

struct Boxed {
  Curve curve;
  Box box;
};

double cross(Point a, Point b) {
  return a.x * b.y - a.y * b.x;
}

/// Calls `add` with each point where two curves meet. Segments count as whole lines and near misses
/// as touching: a needless cut does no harm.
template <class Add>
void meet(const Curve& first, const Curve& second, Add add) {
  if (first.radius > second.radius) {
    meet(second, first, add);
    return;
  }
  const Point between = second.from - first.from;
  const Point span = first.to - first.from;
  if (second.radius == 0) {
    const Point other = second.to - second.from;
    if (cross(span, other) != 0) {
      add(first.from + cross(between, other) / cross(span, other) * span);
    }
    return;
  }
  // The points lie on a chord of the second circle, either side of its middle.
  Point along;
  Point middle;
  if (first.radius == 0) {
    along = 1 / std::sqrt(dot(span, span)) * span;
    middle = first.from + dot(between, along) * along;
  } else {
    const double squared = dot(between, between);
    if (squared < sliver * sliver) {
      return;
    }
    const double powers = (first.radius - second.radius) * (first.radius + second.radius);
    along = 1 / std::sqrt(squared) * Point{-between.y, between.x};
    middle = first.from + (squared + powers) / (2 * squared) * between;
  }
  const double distance = std::sqrt(dot(middle - second.from, middle - second.from));
  if (distance < second.radius + sliver) {
    const double half =
        std::sqrt(std::max(second.radius * second.radius - distance * distance, 0.0));
    add(middle + half * along);
    add(middle - half * along);
  }
}

/// Every x at which a curve starts, ends or meets another. `curves` run from west to east.
std::vector<double> find_cuts(const Region& region, const std::vector<Boxed>& curves) {
  constexpr int work_per_cut = 50;
  std::vector<double> cuts = {region.box.low.x, region.box.high.x};
  const auto cut = [&](double x) {
    if (x > region.box.low.x && x < region.box.high.x && x != cuts.back()) {
      region.spend(work_per_cut);
      cuts.push_back(x);
    }
  };
  for (auto first = curves.begin(); first != curves.end(); ++first) {
    cut(first->box.low.x);
    cut(first->box.high.x);
    auto second = first + 1;
    for (; second != curves.end() && second->box.low.x < first->box.high.x; ++second) {
      if (second->box.low.y <= first->box.high.y && first->box.low.y <= second->box.high.y) {
        const Box shared = first->box & second->box & region.box;
        region.spend(10);
        meet(first->curve, second->curve, [&](Point point) {
          if (shared.touches({point, point})) {
            cut(point.x);
          }
        });
      }
    }
    region.spend(second - first);
  }
  std::ranges::sort(cuts);
  return cuts;
}

/// Where a curve passes the middle of a slab.
struct Crossing {
  double y = 0;
  const Curve* curve = nullptr;

  /// The mean of y across the slab. Under an arc, ∫ √(r² − u²) du = (u √(r² − u²) + r² asin(u/r))
  /// / 2.
  double mean_between(double west, double east) const {
    const double radius = curve->radius;
    if (radius == 0) {
      return y;
    }
    const auto integral = [&](double x) {
      const double sine = std::clamp((x - curve->from.x) / radius, -1.0, 1.0);
      return radius * radius * (sine * std::sqrt(1 - sine * sine) + std::asin(sine)) / 2;
    };
    const double rise = (integral(east) - integral(west)) / (east - west);
    return curve->from.y + std::copysign(rise, y - curve->from.y);
  }
};

void add_crossings(const Curve& curve, double x, std::vector<Crossing>& crossings) {
  const double run = x - curve.from.x;
  if (curve.radius > 0) {
    const double rise = std::sqrt(std::max(curve.radius * curve.radius - run * run, 0.0));
    crossings.push_back({curve.from.y - rise, &curve});
    crossings.push_back({curve.from.y + rise, &curve});
  } else {
    const Point span = curve.to - curve.from;
    crossings.push_back({curve.from.y + run / span.x * span.y, &curve});
  }
}

/// The part of a slab between two neighbouring curves.
struct Patch {
  double west = 0;
  double east = 0;
  Crossing below;
  Crossing above;

  Point middle() const { return {(west + east) / 2, (below.y + above.y) / 2}; }
  double area() const {
    return (east - west) * (above.mean_between(west, east) - below.mean_between(west, east));
  }
};

/// Stops when `visit` returns true.
template <class Visit>
void for_each_patch(const Region& region, Visit visit) {
  std::vector<Boxed> sorted;
  sorted.reserve(region.curves.size());
  for (const Curve& curve : region.curves) {
    sorted.push_back({curve, curve.box()});
  }
  std::ranges::sort(sorted, {}, [](const Boxed& boxed) { return boxed.box.low.x; });
  const std::vector<double> cuts = find_cuts(region, sorted);

  std::vector<const Boxed*> active;
  std::vector<Crossing> crossings;
  auto waiting = sorted.begin();
  for (std::size_t slab = 1; slab < cuts.size(); ++slab) {
    if (cuts[slab] - cuts[slab - 1] < sliver) {
      continue;
    }
    const double x = (cuts[slab - 1] + cuts[slab]) / 2;
    for (; waiting != sorted.end() && waiting->box.low.x < x; ++waiting) {
      active.push_back(&*waiting);
    }
    std::erase_if(active, [x](const Boxed* boxed) { return boxed->box.high.x < x; });
    crossings.clear();
    for (const Boxed* boxed : active) {
      add_crossings(boxed->curve, x, crossings);
    }
    region.spend(20 * crossings.size());
    std::ranges::sort(crossings, {}, &Crossing::y);
    for (std::size_t piece = 1; piece < crossings.size(); ++piece) {
      const Patch patch{cuts[slab - 1], cuts[slab], crossings[piece - 1], crossings[piece]};
      const double y = patch.middle().y;
      const bool is_in_box = y > region.box.low.y && y < region.box.high.y;
      if (patch.above.y - patch.below.y > 2 * sliver && is_in_box && visit(patch)) {
        return;
      }
    }
  }
}

}  // namespace

void Region::sweep(const std::function<bool(Point, double, double)>& visit) const {
  for_each_patch(*this,
                 [&](const Patch& patch) { return visit(patch.middle(), patch.west, patch.east); });
}

double Region::area() const {
  double sum = 0;
  for_each_patch(*this, [&](const Patch& patch) {
    sum += contains(patch.middle()) ? patch.area() : 0;
    return false;
  });
  return sum;
}

}  // namespace cometune::model
