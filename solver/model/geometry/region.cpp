#include "cometune/solver/model/geometry/region.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace cometune::model {

Box Box::operator&(const Box& other) const {
  return {{std::max(low.x, other.low.x), std::max(low.y, other.low.y)},
          {std::min(high.x, other.high.x), std::min(high.y, other.high.y)}};
}

Box Box::operator|(const Box& other) const {
  return {{std::min(low.x, other.low.x), std::min(low.y, other.low.y)},
          {std::max(high.x, other.high.x), std::max(high.y, other.high.y)}};
}

bool Box::touches(const Box& other) const {
  return low.x <= other.high.x + sliver && other.low.x <= high.x + sliver &&
         low.y <= other.high.y + sliver && other.low.y <= high.y + sliver;
}

Heights Heights::operator&(Heights other) const {
  return {std::max(low, other.low), std::min(high, other.high)};
}

Heights Heights::operator|(Heights other) const {
  return {std::min(low, other.low), std::max(high, other.high)};
}

Box Curve::box() const {
  const Point reach{radius, radius};
  return radius > 0 ? Box{from - reach, from + reach} : Box{from, from} | Box{to, to};
}

void remove_repeats(Curves& curves) {
  const auto rounded = [](Point point) {
    return std::array{quantise(point.x, 1e-9), quantise(point.y, 1e-9)};
  };
  std::set<std::array<double, 5>> seen;
  std::erase_if(curves, [&](const Curve& curve) {
    const auto from = rounded(curve.from);
    const auto to = curve.radius > 0 ? from : rounded(curve.to);
    const auto [first, second] = std::minmax(from, to);
    return !seen.insert({first[0], first[1], second[0], second[1], curve.radius}).second;
  });
}

void Region::spend(std::size_t work) const {
  *work_left -= static_cast<std::int64_t>(work);
  if (*work_left < 0) {
    throw TooIntricate{};
  }
}

Region Region::part(const Box& bounds, const Curves& edges, std::function<bool(Point)> test) const {
  Region result{.box = box & bounds, .work_left = work_left, .heights = heights};
  spend(curves.size() + edges.size());
  for (const Curves* source : {&curves, &edges}) {
    for (const Curve& curve : *source) {
      if (curve.box().touches(result.box)) {
        result.curves.push_back(curve);
      }
    }
  }
  result.contains = [this, test = std::move(test)](Point point) {
    return test(point) && contains(point);
  };
  return result;
}

bool Region::clear_of_curves(Point point) const {
  spend(curves.size());
  return std::ranges::all_of(curves, [point](const Curve& curve) {
    Point offset = point - curve.from;
    if (curve.radius == 0) {
      const Point span = curve.to - curve.from;
      offset = offset - std::clamp(dot(offset, span) / dot(span, span), 0.0, 1.0) * span;
    }
    return std::fabs(std::sqrt(dot(offset, offset)) - curve.radius) > sliver;
  });
}

std::optional<Point> Region::sample() const {
  std::optional<Point> found;
  const auto accept = [&](Point point, double /*west*/, double /*east*/) {
    if (contains(point) && clear_of_curves(point)) {
      found = point;
    }
    return found.has_value();
  };
  if (box.low.x < box.high.x && box.low.y < box.high.y && !accept(box.centre(), 0, 0)) {
    sweep(accept);
  }
  return found;
}

std::optional<Box> Region::extent() const {
  const auto x_range = [](const Region& region) {
    std::optional<std::pair<double, double>> range;
    region.sweep([&](Point point, double west, double east) {
      if ((!range || range->second < east) && region.contains(point) &&
          region.clear_of_curves(point)) {
        range = {range ? range->first : west, east};
      }
      return false;
    });
    return range;
  };
  const auto flip = [](Point point) { return Point{point.y, point.x}; };
  Region flipped{{flip(box.low), flip(box.high)},
                 curves,
                 [&](Point point) { return contains(flip(point)); },
                 work_left};
  for (Curve& curve : flipped.curves) {
    curve = {flip(curve.from), flip(curve.to), curve.radius};
  }
  const auto x = x_range(*this);
  const auto y = x_range(flipped);
  if (!x || !y) {
    return std::nullopt;
  }
  return Box{{x->first, y->first}, {x->second, y->second}};
}

}  // namespace cometune::model
