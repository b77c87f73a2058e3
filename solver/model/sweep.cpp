#include <algorithm>
#include <cmath>

#include "cometune/solver/model/region.hpp"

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

void add_crossings(const Curve& curve, double x, std::vector<double>& crossings) {
  const double run = x - curve.from.x;
  if (curve.radius > 0) {
    const double rise = std::sqrt(std::max(curve.radius * curve.radius - run * run, 0.0));
    crossings.push_back(curve.from.y - rise);
    crossings.push_back(curve.from.y + rise);
  } else {
    const Point span = curve.to - curve.from;
    crossings.push_back(curve.from.y + run / span.x * span.y);
  }
}

}  // namespace

void Region::sweep(const std::function<bool(Point, double, double)>& visit) const {
  std::vector<Boxed> sorted;
  sorted.reserve(curves.size());
  for (const Curve& curve : curves) {
    sorted.push_back({curve, curve.box()});
  }
  std::ranges::sort(sorted, {}, [](const Boxed& boxed) { return boxed.box.low.x; });
  const std::vector<double> cuts = find_cuts(*this, sorted);

  std::vector<const Boxed*> active;
  std::vector<double> crossings;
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
    spend(20 * crossings.size());
    std::ranges::sort(crossings);
    for (std::size_t piece = 1; piece < crossings.size(); ++piece) {
      const double y = (crossings[piece - 1] + crossings[piece]) / 2;
      if (crossings[piece] - crossings[piece - 1] > 2 * sliver && y > box.low.y && y < box.high.y &&
          visit({x, y}, cuts[slab - 1], cuts[slab])) {
        return;
      }
    }
  }
}

}  // namespace cometune::model
