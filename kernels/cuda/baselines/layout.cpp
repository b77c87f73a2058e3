#include "cometune/kernels/cuda/baselines/layout.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "cometune/kernels/cuda/rates.hpp"

namespace cometune::kernels::cuda {
namespace {

constexpr int alignment = 4;  // numbers; cuBLAS has slower kernels for anything less

/// Where each segment starts when all are padded to `step`; last, their aligned total.
std::vector<std::int64_t> starts_of(const std::vector<std::int32_t>& sizes, int step) {
  std::vector<std::int64_t> starts{0};
  for (const std::int64_t size : sizes) {
    starts.push_back(starts.back() + round_up(size, step));
  }
  starts.back() = round_up(starts.back(), alignment);
  return starts;
}

void add_gathers(Layout& layout, const Group& group, const std::vector<std::int64_t>& starts) {
  auto from = group.from.begin();
  for (std::int64_t instance = 0; instance < group.instances; ++instance) {
    for (std::size_t segment = 0; segment < group.column_sizes.size(); ++segment) {
      layout.gathers.push_back(
          {*from++, layout.inputs_size + starts[segment], group.column_sizes[segment]});
    }
    layout.inputs_size += starts.back();
  }
}

/// `terms` counts the intermediate buffers of each row segment.
void add_scatters(Layout& layout, const Group& group, const std::vector<std::int64_t>& starts,
                  const std::vector<std::int32_t>& terms) {
  const std::int64_t buffer_size = group.instances * starts.back();
  std::size_t place = 0;
  std::int32_t buffers = 0;
  for (std::int64_t instance = 0; instance < group.instances; ++instance) {
    for (std::size_t segment = 0; segment < terms.size(); ++segment, ++place) {
      buffers = std::max(buffers, terms[segment]);
      if (group.to[place] != none) {
        layout.scatters.push_back(
            {.from = layout.results_size + instance * starts.back() + starts[segment],
             .to = group.to[place],
             .size = group.row_sizes[segment],
             .terms = terms[segment],
             .term_stride = buffer_size,
             .scales = group.scales.empty() ? none : group.scales[place]});
      }
    }
  }
  layout.results_size += buffers * buffer_size;
}

/// Growing these lists would take longer than filling them.
Layout with_room_for(const Groups& groups) {
  std::size_t gathers = 0;
  std::size_t scatters = 0;
  for (const Group* group : groups) {
    gathers += group->from.size();
    scatters += group->to.size();
  }
  Layout layout;
  layout.gathers.reserve(gathers);
  layout.scatters.reserve(scatters);
  return layout;
}

int widest_matrix(const Assignment& assignment) {
  int widest = 1;
  for (const Matrix& matrix : assignment.request.listed().matrices) {
    widest =
        std::max(widest, assignment.direction == Direction::forward ? matrix.columns : matrix.rows);
  }
  return widest;
}

}  // namespace

Layout merged_layout(Groups groups) {
  std::ranges::stable_sort(groups, std::greater{}, [](const Group* group) {
    return std::tuple(group->instances, round_up(group->rows(), alignment),
                      round_up(group->columns(), alignment));
  });
  Layout layout = with_room_for(groups);
  for (const Group* group : groups) {
    const std::vector<std::int64_t> row_starts = starts_of(group->row_sizes, 1);
    const std::vector<std::int64_t> column_starts = starts_of(group->column_sizes, 1);
    const std::int64_t rows = row_starts.back();
    const std::int64_t columns = column_starts.back();
    if (rows > 0 && columns > 0) {
      layout.gemms.push_back({.group = group,
                              .rows = static_cast<int>(rows),
                              .columns = static_cast<int>(columns),
                              .matrix = {layout.matrices_size, 1, rows},
                              .inputs = layout.inputs_size,
                              .input_stride = columns,
                              .results = layout.results_size,
                              .result_stride = rows});
    }
    auto block = group->blocks.begin();
    for (std::size_t row = 0; row < group->row_sizes.size(); ++row) {
      for (std::size_t column = 0; column < group->column_sizes.size(); ++column, ++block) {
        if (block->offset != none) {
          const std::int64_t to =
              layout.matrices_size + row_starts[row] + column_starts[column] * rows;
          layout.merges.push_back(
              {*block, to, rows, group->row_sizes[row], group->column_sizes[column]});
        }
      }
    }
    layout.matrices_size += rows * columns;
    add_gathers(layout, *group, column_starts);
    add_scatters(layout, *group, row_starts, std::vector(group->row_sizes.size(), 1));
  }
  return layout;
}

Layout block_layout(const Assignment& assignment, bool joined) {
  const int width = joined ? std::numeric_limits<int>::max() : widest_matrix(assignment);
  Layout layout = with_room_for(assignment.groups);
  for (const Group* group : assignment.groups) {
    const std::vector<std::int64_t> row_starts = starts_of(group->row_sizes, alignment);
    const std::vector<std::int64_t> column_starts = starts_of(group->column_sizes, alignment);
    const std::int64_t buffer_size = group->instances * row_starts.back();
    std::vector<std::int32_t> terms(group->row_sizes.size());
    auto block = group->blocks.begin();
    for (int row = 0; row < std::ssize(group->row_sizes); ++row) {
      for (int column = 0; column < std::ssize(group->column_sizes); ++column, ++block) {
        const bool empty = block->offset == none || group->row_sizes[row] == 0;
        for (int left = empty ? 0 : group->column_sizes[column]; left > 0; left -= width) {
          const int first = group->column_sizes[column] - left;
          layout.gemms.push_back(
              {.group = group,
               .row_segment = row,
               .column_segment = column,
               .first_column = first,
               .rows = group->row_sizes[row],
               .columns = std::min(left, width),
               .matrix = {block->offset + first * block->column_stride, block->row_stride,
                          block->column_stride},
               .inputs = layout.inputs_size + column_starts[column] + first,
               .input_stride = column_starts.back(),
               .results = layout.results_size + terms[row]++ * buffer_size + row_starts[row],
               .result_stride = row_starts.back()});
        }
      }
    }
    add_gathers(layout, *group, column_starts);
    add_scatters(layout, *group, row_starts, terms);
  }
  return layout;
}

}  // namespace cometune::kernels::cuda
