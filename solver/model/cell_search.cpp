#include "cometune/solver/model/cell_search.hpp"

#include <algorithm>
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

Box common_box(Cells cells) {
  Box box = cells.front()->box;
  for (const PlacedCell* cell : cells) {
    box = box | cell->box;
  }
  return box;
}

double area(const Box& box) {
  return (box.high.x - box.low.x) * (box.high.y - box.low.y);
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
    const auto& [point, normal, radius] = region.surface;

    return add({.origin = point,
                .linear = normal,
                .quadratic = radius > 0 ? 1.0 : 0.0,
                .bound = radius * radius,
                .below = negative ? inside : outside,
                .above = negative ? outside : inside});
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
    const Box box = common_box(cells);
    const auto is_small = [&](const PlacedCell* cell) {
      return area(cell->box) < 0.618 * area(box);
    };
    const Cells large(std::partition(cells.begin(), cells.end(), is_small), cells.end());
    if (!large.empty()) {
      return search(cells.first(cells.size() - large.size()),
                    one_by_one(cells.last(large.size()), otherwise));
    }
    const Point size = box.high - box.low;
    const Point axis = size.x + sliver > size.y ? Point{1, 0} : Point{0, 1};
    std::ranges::sort(cells, {}, [axis](const PlacedCell* cell) {
      return std::pair(quantise(dot(axis, cell->box.centre()), sliver), cell->fill);
    });
    const Cells low = cells.first(cells.size() / 2);
    const Cells high = cells.subspan(low.size());
    // The boxes are only good to a few slivers.
    constexpr double margin = 100 * sliver;
    const int try_high = add({.linear = axis,
                              .bound = dot(axis, common_box(high).low) - margin,
                              .below = otherwise,
                              .above = search(high, otherwise)});
    return add({.linear = axis,
                .bound = dot(axis, common_box(low).high) + margin,
                .below = search(low, try_high),
                .above = try_high});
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
