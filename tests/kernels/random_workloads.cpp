#include "random_workloads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "cometune/kernels/builtin_workloads.hpp"

namespace cometune::testing {
namespace {

using kernels::Pattern;
using kernels::SparseMap;
using kernels::Workload;
using kernels::WorkloadBuilder;

/// From 1 to `most`, with each decade equally likely.
int random_size(Random& random, int most) {
  return static_cast<int>(std::pow(most + 1.0, random.fraction()));
}

std::vector<int> shuffled(Random& random, std::size_t count) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (int index = 1; index < count; ++index) {
    std::swap(order[index], order[random.between(0, index)]);
  }
  return order;
}

Pattern random_pattern(Random& random, int rows, int columns, int least_entries) {
  Pattern pattern{rows, columns, {0}};
  for (int row = 0; row < rows; ++row) {
    for (int entry = random.between(least_entries, 4); entry > 0; --entry) {
      pattern.column_indices.push_back(random.between(0, columns - 1));
      pattern.weights.push_back((random.one_in(2) ? 1 : -1) * (0.25 + random.fraction()));
    }
    pattern.row_starts.push_back(static_cast<std::int32_t>(pattern.weights.size()));
  }
  return pattern;
}

SparseMap tangled_map(Random& random, int input_size, int output_size) {
  SparseMap map{input_size, output_size};
  for (int to = 0; to < output_size;) {
    const int rows = std::min(random_size(random, 80), output_size - to);
    for (int count = random.between(0, 3); count > 0; --count) {
      const int columns = std::min(random_size(random, 80), input_size);
      map.transfers.push_back({static_cast<std::int32_t>(map.patterns.size()),
                               random.between(0, input_size - columns), to});
      map.patterns.push_back(random_pattern(random, rows, columns, 0));
    }
    to += rows;
  }
  return map;
}

/// Shuffles consecutive segments of these sizes. An `after` map also scales some and drops some.
SparseMap shuffling_map(Random& random, const std::vector<int>& sizes, bool is_after) {
  std::vector<std::int64_t> starts(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  SparseMap map;
  std::int64_t place = 0;
  for (const int segment : shuffled(random, sizes.size())) {
    std::vector<double> weights(sizes[segment], 1.0);
    if (is_after && !random.one_in(3)) {
      std::ranges::generate(weights, [&] { return random.one_in(2) ? -1.0 : 0.75; });
    }
    const auto pattern = static_cast<std::int32_t>(map.patterns.size());
    map.patterns.push_back(kernels::diagonal_pattern(weights));
    if (!is_after) {
      map.transfers.push_back({pattern, place, starts[segment]});
    } else if (!random.one_in(8)) {
      map.transfers.push_back({pattern, starts[segment], place});
    }
    place += sizes[segment];
  }
  map.input_size = place;
  map.output_size = place;
  return map;
}

}  // namespace

Workload ragged_batch(Random& random) {
  WorkloadBuilder builder{{"ragged batch"}};
  for (int count = random.between(1, 12); count > 0; --count) {
    builder.workload.matrices_size += random.between(0, 3);
    const int rows = random_size(random, 400);
    const int columns = random_size(random, 400);
    const int matrix =
        builder.add_matrix(rows, columns, random.one_in(2) ? random.between(1, 9) : 0);
    for (int run = 0; run < 2; ++run) {
      builder.add_vectors(matrix, random_size(random, 80) - run);
      builder.workload.x_size += random.between(0, 2);
      builder.workload.y_size += random.between(0, 2);
    }
  }
  return builder.workload;
}

Workload block_grids(Random& random) {
  WorkloadBuilder builder{{"block grids"}};
  Workload& workload = builder.workload;
  std::vector<int> inputs;
  std::vector<int> outputs;
  for (int types = random.between(1, 3); types > 0; --types) {
    std::vector<int> heights(random.between(1, 4));
    std::vector<int> widths(random.between(1, 4));
    std::ranges::generate(heights, [&] { return random.between(1, 90); });
    std::ranges::generate(widths, [&] { return random.between(1, 90); });
    const int padding = random.one_in(2) ? 3 : 0;
    const bool with_holes = random.one_in(4);
    const auto first = static_cast<std::int32_t>(workload.matrices.size());
    for (const int height : heights) {
      for (const int width : widths) {
        builder.add_matrix(height, width, padding);
      }
    }
    for (int instance = random_size(random, 70); instance > 0; --instance) {
      std::int32_t matrix = first;
      for (const int height : heights) {
        std::int64_t from = workload.x_size;
        for (const int width : widths) {
          if (!with_holes || !random.one_in(10)) {
            workload.products.push_back({matrix, from, workload.y_size});
          }
          ++matrix;
          from += width;
        }
        workload.y_size += height;
      }
      workload.x_size += std::accumulate(widths.begin(), widths.end(), 0);
      inputs.insert(inputs.end(), widths.begin(), widths.end());
      outputs.insert(outputs.end(), heights.begin(), heights.end());
    }
  }
  if (random.one_in(2)) {
    workload.before = shuffling_map(random, inputs, false);
  }
  if (!random.one_in(4)) {
    workload.after = shuffling_map(random, outputs, true);
  }
  return workload;
}

Workload tangle(Random& random) {
  WorkloadBuilder builder{{"tangle"}};
  Workload& workload = builder.workload;
  const int matrices = random.between(1, 6);
  for (int matrix = 0; matrix < matrices; ++matrix) {
    const int rows = random_size(random, 120);
    const int columns = random_size(random, 120);
    builder.add_matrix(rows, columns, random.between(0, 2));
  }
  const int step = random.one_in(2) ? 1 : 50;  // long steps make ranges coincide
  for (int count = random.between(1, 40); count > 0; --count) {
    const int matrix = random.between(0, matrices - 1);
    const int from = step * random.between(0, 400 / step);
    builder.add_product(matrix, from, step * random.between(0, 400 / step));
  }
  if (random.one_in(2)) {
    workload.before = tangled_map(random, random.between(1, 600), workload.x_size);
    workload.x_size = workload.before->input_size;
  }
  if (random.one_in(2)) {
    workload.after = tangled_map(random, workload.y_size, random.between(1, 600));
    workload.y_size = workload.after->output_size;
  } else if (random.one_in(2)) {
    const int half = workload.y_size / 2;
    workload.after = shuffling_map(random, {half, static_cast<int>(workload.y_size) - half}, true);
  }
  return workload;
}

Workload symmetric_core(Random& random) {
  constexpr int faces = 6;
  constexpr int blocks = 4;
  const int moments = random.between(8, 60);
  const int size = faces * moments;
  const int types = random.between(1, 3);
  const int meshes = random.between(1, 60);
  WorkloadBuilder builder{{"symmetric core"}};
  const std::array<int, blocks + 1> cuts{0, size / 4 + 3, size / 2 + 1, 3 * size / 4 - 2, size};
  for (int matrix = 0; matrix < types * blocks; ++matrix) {
    const int order = cuts[matrix % blocks + 1] - cuts[matrix % blocks];
    builder.add_matrix(order, order);
  }
  SparseMap before{meshes * size, meshes * size, {random_pattern(random, size, size, 1)}};
  SparseMap after{meshes * size, meshes * size};
  for (int face = 0; face < faces; ++face) {
    after.patterns.push_back(random_pattern(random, moments, size, 1));
  }
  const std::vector<int> destinations = shuffled(random, meshes * faces);
  for (int mesh = 0; mesh < meshes; ++mesh) {
    before.transfers.push_back({0, mesh * size, mesh * size});
    const int type = random.between(0, types - 1);
    for (int block = 0; block < blocks; ++block) {
      const int start = mesh * size + cuts[block];
      builder.add_product(type * blocks + block, start, start);
    }
    for (int face = 0; face < faces; ++face) {
      if (!random.one_in(10)) {
        after.transfers.push_back({face, mesh * size, destinations[mesh * faces + face] * moments});
      }
    }
  }
  builder.workload.before = before;
  builder.workload.after = after;
  return builder.workload;
}

Workload small_core(Random& random) {
  const int faces = 2 * random.between(1, 3);
  const int moments = 4 * random.between(2, 16) + (random.one_in(4) ? 1 : 0);
  return kernels::core_workload(
      "small core", {faces, moments, {random.between(60, 280), random.between(1, 8), 1}});
}

Workload block_sparse(Random& random) {
  WorkloadBuilder builder{{"block-sparse"}};
  const int side = 1 + random_size(random, 20);
  const int rows = random_size(random, 60);
  for (int row = 0; row < rows; ++row) {
    for (int column = random.between(0, 3); column < rows + 4; column += random.between(1, 30)) {
      builder.add_product(builder.add_matrix(side, side), column * side, row * side);
    }
  }
  return builder.workload;
}

Workload routed_vectors(Random& random) {
  WorkloadBuilder builder{{"routed vectors"}};
  const int columns = random_size(random, 200);
  const int experts = random_size(random, 6);
  for (int expert = 0; expert < experts; ++expert) {
    builder.add_matrix(random_size(random, 200), columns);
  }
  for (int product = random_size(random, 40); product >= 0; --product) {
    builder.add_product(random.between(0, experts - 1), product / 2 * columns,
                        builder.workload.y_size);
  }
  return builder.workload;
}

Workload random_batches(Random& random, double numbers) {
  WorkloadBuilder builder{{"batches"}};
  builder.workload.row_major = random.one_in(2);
  const int multiple = random.one_in(2) ? 8 : 1;
  const bool has_gaps = random.one_in(4);
  for (int left = random.one_in(3) ? random.between(2, 6) : 1; left > 0; --left) {
    const int first = multiple * random_size(random, (random.one_in(3) ? 5000 : 100) / multiple);
    const int second =
        multiple *
        random_size(random, static_cast<int>(std::clamp(numbers / first, 8.0, 150.0)) / multiple);
    const bool is_tall = random.one_in(2);
    kernels::Batch batch{is_tall ? first : second, is_tall ? second : first};
    const int products =
        random_size(random, static_cast<int>(std::clamp(numbers / first / second, 2.0, 3000.0)));
    batch.vectors = random.one_in(2) ? 1 : random_size(random, products);
    batch.count = products / batch.vectors;
    if (has_gaps) {
      const kernels::Matrix stored = as_stored(batch.matrix(0), builder.workload.row_major);
      batch.leading_dimension = stored.rows + multiple * random.between(0, 2);
      batch.step = batch.leading_dimension * stored.columns + multiple * random.between(0, 2);
    }
    builder.add_batch(batch);
  }
  return builder.workload;
}

Workload random_workload(int index, Random& random) {
  constexpr std::array families{ragged_batch, block_grids,  tangle,        symmetric_core,
                                small_core,   block_sparse, routed_vectors};
  return families[index % families.size()](random);
}

std::string summary_of(const Workload& workload) {
  std::string shapes;
  for (std::size_t index = 0; index < std::min<std::size_t>(workload.matrices.size(), 12);
       ++index) {
    const kernels::Matrix& matrix = workload.matrices[index];
    shapes += fmt::format(" {}x{}/{}@{}", matrix.rows, matrix.columns, matrix.leading_dimension,
                          matrix.offset);
  }
  for (const kernels::Batch& batch : workload.batches) {
    shapes += fmt::format(" {}x{}/{}@{} ({} of them, {} apart, {} vectors{})", batch.rows,
                          batch.columns, batch.leading_dimension, batch.offset, batch.count,
                          batch.step, batch.vectors, workload.row_major ? ", row-major" : "");
  }
  return fmt::format("{}: {} products, x {}, y {}{}{}; {} matrices (shape/leading@offset):{}",
                     workload.name, workload.products.size(), workload.x_size, workload.y_size,
                     workload.before ? ", before map" : "", workload.after ? ", after map" : "",
                     workload.matrices.size(), shapes);
}

}  // namespace cometune::testing
