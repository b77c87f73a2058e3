// Finds the GEMMs in a list of products:
//   products with the same output range are a block row;
//   block rows with the same inputs are an instance;
//   instances with the same grid of matrices are a group.

#include "cometune/kernels/grouping.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include <tuple>

namespace cometune::kernels::grouping {
namespace {

/// A distinct matrix as the direction sees it. Their order is that of the caller's buffer.
struct Shape {
  std::int64_t offset, row_stride, column_stride;
  std::int32_t rows, columns;
  auto operator<=>(const Shape&) const = default;
};

/// A product as the direction sees it.
struct Term {
  std::int64_t to;
  std::int32_t rows;
  std::int64_t from;
  std::int32_t columns;
  std::int32_t shape;
  auto operator<=>(const Term&) const = default;
};

using BlockRow = std::span<const Term>;

/// The number of column segments, then the shapes row by row.
using Grid = std::vector<std::int32_t>;

class Groups {
 public:
  explicit Groups(const std::vector<Shape>& shapes) : shapes_(shapes) {}

  /// Rows and columns are ordered by their matrices, so that the meshes of a type give the same
  /// grid wherever their faces lie in the vectors.
  void add_instance(std::vector<BlockRow> rows) {
    const auto first_shape = [](BlockRow row) {
      return std::ranges::min(row, {}, &Term::shape).shape;
    };
    std::ranges::stable_sort(rows, {}, first_shape);
    std::vector<std::size_t> columns(rows[0].size());
    std::iota(columns.begin(), columns.end(), 0);
    std::ranges::stable_sort(columns, {},
                             [&](std::size_t column) { return rows[0][column].shape; });

    Grid grid{static_cast<std::int32_t>(columns.size())};
    for (const BlockRow row : rows) {
      for (const std::size_t column : columns) {
        grid.push_back(row[column].shape);
      }
    }
    Group& group = groups_[grid];
    ++group.instances;
    for (const std::size_t column : columns) {
      group.from.push_back(rows[0][column].from);
    }
    for (const BlockRow row : rows) {
      group.to.push_back(row[0].to);
    }
  }

  /// Takes apart, into single products, the grids that hold a matrix that appears elsewhere too.
  Groups without_repeated_matrices() const {
    std::vector<std::int64_t> uses(shapes_.size());
    for (const auto& [grid, group] : groups_) {
      std::for_each(grid.begin() + 1, grid.end(), [&](std::int32_t shape) { ++uses[shape]; });
    }
    Groups result(shapes_);
    for (const auto& [grid, group] : groups_) {
      if (std::all_of(grid.begin() + 1, grid.end(), [&](auto shape) { return uses[shape] == 1; })) {
        result.groups_[grid] = group;
        continue;
      }
      const std::size_t columns = grid[0];
      const std::size_t rows = (grid.size() - 1) / columns;
      for (std::size_t block = 0; block < rows * columns; ++block) {
        Group& single = result.groups_[{1, grid[1 + block]}];
        single.instances += group.instances;
        for (std::int64_t instance = 0; instance < group.instances; ++instance) {
          single.from.push_back(group.from[instance * columns + block % columns]);
          single.to.push_back(group.to[instance * rows + block / columns]);
        }
      }
    }
    return result;
  }

  std::vector<Group> list() const {
    std::vector<Group> result;
    for (const auto& [grid, instances] : groups_) {
      Group& group = result.emplace_back(instances);
      const std::size_t columns = grid[0];
      for (std::size_t block = 0; block + 1 < grid.size(); ++block) {
        const Shape& shape = shapes_[grid[1 + block]];
        group.blocks.push_back({shape.offset, shape.row_stride, shape.column_stride});
        if (block < columns) {
          group.column_sizes.push_back(shape.columns);
        }
        if (block % columns == 0) {
          group.row_sizes.push_back(shape.rows);
        }
      }
    }
    return result;
  }

 private:
  const std::vector<Shape>& shapes_;
  std::map<Grid, Group> groups_;
};

Shape shape_of(const Matrix& matrix, Direction direction) {
  if (direction == Direction::forward) {
    return {matrix.offset, 1, matrix.leading_dimension, matrix.rows, matrix.columns};
  }
  return {matrix.offset, matrix.leading_dimension, 1, matrix.columns, matrix.rows};
}

std::vector<Term> sorted_terms(const Workload& workload, Direction direction,
                               std::vector<Shape>& shapes) {
  std::vector<bool> used(workload.matrices.size());
  for (const Product& product : workload.products) {
    used[product.matrix] = true;
  }
  std::vector<std::pair<Shape, std::size_t>> order;
  for (std::size_t index = 0; index < used.size(); ++index) {
    const Matrix& matrix = workload.matrices[index];
    if (used[index] && matrix.rows > 0 && matrix.columns > 0) {
      order.emplace_back(shape_of(matrix, direction), index);
    }
  }
  std::sort(order.begin(), order.end());
  std::vector<std::int32_t> shape_index(used.size(), none);
  for (const auto& [shape, matrix] : order) {
    if (shapes.empty() || shapes.back() != shape) {
      shapes.push_back(shape);
    }
    shape_index[matrix] = static_cast<std::int32_t>(shapes.size() - 1);
  }

  const bool forward = direction == Direction::forward;
  std::vector<Term> terms;
  terms.reserve(workload.products.size());
  for (const Product& product : workload.products) {
    if (const std::int32_t index = shape_index[product.matrix]; index != none) {
      terms.push_back({forward ? product.to : product.from, shapes[index].rows,
                       forward ? product.from : product.to, shapes[index].columns, index});
    }
  }
  std::sort(terms.begin(), terms.end());
  return terms;
}

bool reads_before(BlockRow left, BlockRow right) {
  return std::lexicographical_compare(
      left.begin(), left.end(), right.begin(), right.end(), [](const Term& one, const Term& other) {
        return std::tie(one.from, one.columns) < std::tie(other.from, other.columns);
      });
}

/// Block rows that read the same inputs are one instance, unless their outputs overlap.
void add_instances(std::span<const BlockRow> rows, Groups& groups) {
  if (rows.size() == 1) {
    groups.add_instance({rows.front()});
    return;
  }
  std::vector<std::vector<Range>> outputs;
  for (const BlockRow row : rows) {
    outputs.push_back({{row[0].to, row[0].rows}});
  }
  const std::vector<std::size_t> layers = deal_into_layers(outputs);
  std::vector<std::vector<BlockRow>> instances(std::ranges::max(layers) + 1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    instances[layers[row]].push_back(rows[row]);
  }
  for (std::vector<BlockRow>& instance : instances) {
    groups.add_instance(std::move(instance));
  }
}

/// How many numbers a kernel holds if it packs each group's grid.
double packed_numbers(std::span<const Round> rounds) {
  double numbers = 0;
  for (const Round& round : rounds) {
    for (const Group& group : round) {
      numbers += static_cast<double>(group.rows()) * static_cast<double>(group.columns());
    }
  }
  return numbers;
}

}  // namespace

void find_rounds(const Workload& workload, Direction direction, Overlaps overlaps,
                 Schedule& schedule) {
  std::vector<Shape> shapes;
  const std::vector<Term> terms = sorted_terms(workload, direction, shapes);
  std::vector<BlockRow> rows;
  for (auto first = terms.begin(); first != terms.end();) {
    const auto last = std::find_if(first, terms.end(), [&](const Term& term) {
      return term.to != first->to || term.rows != first->rows;
    });
    rows.emplace_back(first, last);
    first = last;
  }
  std::stable_sort(rows.begin(), rows.end(), reads_before);
  Groups groups(shapes);
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last =
        std::find_if(first, rows.end(), [&](BlockRow row) { return reads_before(*first, row); });
    add_instances({first, last}, groups);
    first = last;
  }

  // Irregular sharing puts one matrix in many grids, which costs memory and splits its vectors.
  double tolerated = 0;
  for (const Shape& shape : shapes) {
    tolerated += 1.05 * shape.rows * shape.columns;
  }
  const Round grids = groups.list();
  if (overlaps == Overlaps::separate && packed_numbers({&grids, 1}) > tolerated &&
      separate_outputs(groups.without_repeated_matrices().list(), schedule)) {
    return;
  }
  schedule.rounds = deal_into_rounds(grids);
  if (packed_numbers(schedule.rounds) > tolerated) {
    std::vector<Round> apart = deal_into_rounds(groups.without_repeated_matrices().list());
    if (packed_numbers(apart) < packed_numbers(schedule.rounds)) {
      schedule.rounds = std::move(apart);
    }
  }
}

}  // namespace cometune::kernels::grouping
