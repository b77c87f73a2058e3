#include "cometune/solver/model/geometry/cell_search.hpp"

#include <algorithm>
#include <array>
#include <span>

// A bounding interval hierarchy (Wächter and Keller, 2006) halves the cells along an axis, and
// keeps two planes: the far edge of the low half and the near edge of the high half. They may
// overlap.
//
//   below the low half's edge? ─ yes ─ search the low half ─ found
//      │ no                               │ not found
//   above the high half's edge? ──────────┘ ─ yes ─ search the high half ─ …

namespace cometune::model {
namespace {

using Cells = std::span<const PlacedCell*>;

/// The lowest and highest x, y and z.
using Bounds = std::array<std::pair<double, double>, 3>;

Bounds bounds_of(const Box& box, Heights heights) {
  return {{{box.low.x, box.high.x}, {box.low.y, box.high.y}, {heights.low, heights.high}}};
}

Bounds common_bounds(Cells cells) {
  Box box = cells.front()->box;
  Heights heights = cells.front()->heights;
  for (const PlacedCell* cell : cells) {
    box = box | cell->box;
    heights = heights | cell->heights;
  }
  return bounds_of(box, heights);
}

double width(const Bounds& bounds, int axis) {
  return bounds[axis].second - bounds[axis].first;
}

double volume(const Bounds& bounds) {
  return width(bounds, 0) * width(bounds, 1) * width(bounds, 2);
}

double middle(const PlacedCell* cell, int axis) {
  const auto [low, high] = bounds_of(cell->box, cell->heights)[axis];
  return quantise((low + high) / 2, sliver);
}

/// The longest, but never z for cells that all stand at one height.
int axis_to_halve(Cells cells, const Bounds& bounds) {
  const int across = width(bounds, 0) + sliver > width(bounds, 1) ? 0 : 1;
  const bool stacked = std::ranges::any_of(
      cells, [&](const PlacedCell* cell) { return middle(cell, 2) != middle(cells.front(), 2); });
  return stacked && width(bounds, 2) > width(bounds, across) + sliver ? 2 : across;
}

Branch plane_across(int axis, double bound, int below, int above) {
  return {.linear = {axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0},
          .bound = bound,
          .below = below,
          .above = above,
          .linear_z = axis == 2 ? 1.0 : 0.0};
}

/// Writes the search backwards, so that each branch knows its targets.
struct SearchWriter {
  std::vector<Branch>& branches;

  int add(const Branch& branch) {
    branches.push_back(branch);
    return static_cast<int>(branches.size()) - 1;
  }

  int test(const Expression& region, int inside, int outside) {
    if (!region.is_side()) {
      const bool all = region.kind == Expression::Kind::all;
      int next = all ? inside : outside;
      for (auto term = region.terms.rbegin(); term != region.terms.rend(); ++term) {
        next = all ? test(*term, next, outside) : test(*term, inside, next);
      }
      return next;
    }
    const bool negative = region.kind == Expression::Kind::negative_side;
    return add(region.surface.branch(negative ? inside : outside, negative ? outside : inside));
  }

  int one_by_one(Cells cells, int otherwise) {
    std::ranges::sort(cells, {}, &PlacedCell::fill);
    for (const PlacedCell* cell : cells) {
      otherwise = test(cell->region, ~cell->fill, otherwise);
    }
    return otherwise;
  }

  int search(Cells cells, int otherwise) {
    if (cells.size() <= 3) {
      return one_by_one(cells, otherwise);
    }
    // A cell that spans most of the box, such as the water between rods, would undo every split.
    const Bounds bounds = common_bounds(cells);
    const auto is_small = [&](const PlacedCell* cell) {
      return volume(bounds_of(cell->box, cell->heights)) < 0.618 * volume(bounds);
    };
    const Cells large(std::partition(cells.begin(), cells.end(), is_small), cells.end());
    if (!large.empty()) {
      return search(cells.first(cells.size() - large.size()),
                    one_by_one(cells.last(large.size()), otherwise));
    }
    const int axis = axis_to_halve(cells, bounds);
    std::ranges::sort(cells, {}, [axis](const PlacedCell* cell) {
      return std::pair(middle(cell, axis), cell->fill);
    });
    const Cells low = cells.first(cells.size() / 2);
    const Cells high = cells.subspan(low.size());
    // The boxes are only good to a few slivers.
    constexpr double margin = 100 * sliver;
    const double high_start = common_bounds(high)[axis].first - margin;
    const double low_end = common_bounds(low)[axis].second + margin;
    const int try_high = add(plane_across(axis, high_start, otherwise, search(high, otherwise)));
    return add(plane_across(axis, low_end, search(low, try_high), try_high));
  }
};

}  // namespace

int add_cell_search(std::vector<Branch>& branches, const std::vector<PlacedCell>& cells,
                    int otherwise) {
  std::vector<const PlacedCell*> order;
  order.reserve(cells.size());
  for (const PlacedCell& cell : cells) {
    order.push_back(&cell);
  }
  return SearchWriter{branches}.search(order, otherwise);
}

}  // namespace cometune::model
