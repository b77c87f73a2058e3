#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "cometune/kernels/ranges.hpp"

namespace cometune::kernels::cpu {

/// One side of a group's grid: finds the segments under a range of its rows or columns.
class Segments {
 public:
  explicit Segments(const std::vector<std::int32_t>& sizes) : starts_{0} {
    for (const std::int32_t size : sizes) {
      starts_.push_back(starts_.back() + size);
    }
  }

  std::int64_t count() const { return std::ssize(starts_) - 1; }
  std::int64_t size() const { return starts_.back(); }

  /// Calls visit(segment, skip, place, size) for each piece of the range that lies in one segment:
  /// it starts `skip` into the segment and `place` into the range.
  template <typename Visit>
  void for_each_piece(Range range, const Visit& visit) const {
    auto next = std::upper_bound(starts_.begin(), starts_.end(), range.start);
    for (std::int64_t position = range.start; position < end_of(range); ++next) {
      const std::int64_t size = std::min(*next, end_of(range)) - position;
      visit(next - starts_.begin() - 1, position - next[-1], position - range.start, size);
      position += size;
    }
  }

 private:
  std::vector<std::int64_t> starts_;
};

/// A group seen as one matrix, whatever its segments.
struct GroupView {
  explicit GroupView(const Group& viewed)
      : group(&viewed), rows(viewed.row_sizes), columns(viewed.column_sizes) {}

  /// Calls visit(block, rows, columns) for each block under a rectangle of the matrix, with the
  /// block cut to the rectangle and the two ranges counted from the rectangle's corner.
  template <typename Visit>
  void for_each_block(Range row_range, Range column_range, const Visit& visit) const {
    rows.for_each_piece(row_range, [&](auto row, auto row_skip, auto top, auto height) {
      columns.for_each_piece(column_range, [&](auto column, auto skip, auto left, auto width) {
        Block block = group->blocks[row * columns.count() + column];
        block.offset += row_skip * block.row_stride + skip * block.column_stride;
        visit(block, Range{top, height}, Range{left, width});
      });
    });
  }

  /// Copies some of an instance's input into consecutive numbers.
  template <typename Number>
  void gather(const Number* input, std::int64_t instance, Range range, Number* to) const {
    const std::int64_t* from = &group->from[instance * columns.count()];
    columns.for_each_piece(range, [&](auto segment, auto skip, auto place, auto size) {
      std::copy_n(input + from[segment] + skip, size, to + place);
    });
  }

  /// output ← α · scales · sums + β · output, for some of an instance's rows.
  template <typename Number>
  void scatter(const Number* sums, std::int64_t instance, Range range, const Number* scales,
               Number alpha, Number beta, Number* output) const {
    rows.for_each_piece(range, [&](auto segment, auto skip, auto place, std::int64_t size) {
      const std::int64_t index = instance * rows.count() + segment;
      if (group->to[index] == none) {
        return;
      }
      Number* y = output + group->to[index] + skip;
      const Number* sum = sums + place;
      const auto store = [&](const auto& value) {
        if (beta == 0) {
#pragma omp simd
          for (std::int64_t row = 0; row < size; ++row) {
            y[row] = value(row);
          }
          return;
        }
#pragma omp simd
        for (std::int64_t row = 0; row < size; ++row) {
          y[row] = value(row) + beta * y[row];
        }
      };
      if (group->scales.empty() || group->scales[index] == none) {
        store([=](std::int64_t row) { return alpha * sum[row]; });
      } else {
        const Number* factors = scales + group->scales[index] + skip;
        store([=](std::int64_t row) { return alpha * factors[row] * sum[row]; });
      }
    });
  }

  const Group* group;
  Segments rows;
  Segments columns;
};

constexpr std::int64_t divide_up(std::int64_t size, std::int64_t step) {
  return (size + step - 1) / step;
}

constexpr std::int64_t round_up(std::int64_t size, std::int64_t step) {
  return divide_up(size, step) * step;
}

/// [0, size) in nearly equal ranges of about `longest` at most, cut only at multiples of `grain`.
inline std::vector<Range> even_ranges(std::int64_t size, std::int64_t longest, std::int64_t grain) {
  const std::int64_t grains = divide_up(size, grain);
  const std::int64_t count = divide_up(grains, std::max<std::int64_t>(longest / grain, 1));
  std::vector<Range> ranges;
  for (std::int64_t index = 0; index < count; ++index) {
    const std::int64_t start = grains * index / count * grain;
    ranges.push_back({start, std::min(grains * (index + 1) / count * grain, size) - start});
  }
  return ranges;
}

}  // namespace cometune::kernels::cpu
