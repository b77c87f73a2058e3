#include "cometune/kernels/reference.hpp"

#include <algorithm>
#include <cmath>

#include "cometune/kernels/ranges.hpp"

namespace cometune::kernels {
namespace {

double number_at(const void* numbers, Precision precision, std::int64_t index) {
  return precision == Precision::float64 ? static_cast<const double*>(numbers)[index]
                                         : static_cast<const float*>(numbers)[index];
}

/// A product or a transfer, in the direction asked for.
struct Term {
  Range output;
  Range input;
  const Matrix* matrix = nullptr;
  const Pattern* pattern = nullptr;
};

using Stage = std::vector<Term>;

/// The maps and the products, in the order in which they act.
std::vector<Stage> stages_of(const Workload& workload, Direction direction) {
  std::vector<Stage> stages;
  const auto add_map = [&](const SparseMap& map) {
    Stage& stage = stages.emplace_back();
    for (const auto& [index, from, to] : map.transfers) {
      const Pattern& pattern = map.patterns[index];
      stage.push_back({{to, pattern.rows}, {from, pattern.columns}, nullptr, &pattern});
    }
  };
  if (workload.before) {
    add_map(*workload.before);
  }
  stages.emplace_back();
  for (const auto& [index, from, to] : workload.products) {
    const Matrix& matrix = workload.matrices[index];
    stages.back().push_back({{to, matrix.rows}, {from, matrix.columns}, &matrix});
  }
  if (workload.after) {
    add_map(*workload.after);
  }
  for (Stage& stage : stages) {
    std::erase_if(stage, [](const Term& term) { return term.input.size * term.output.size == 0; });
  }
  if (direction == Direction::transposed) {
    std::reverse(stages.begin(), stages.end());
    for (Stage& stage : stages) {
      for (Term& term : stage) {
        std::swap(term.input, term.output);
      }
    }
  }
  return stages;
}

/// Some ranges of a long vector, with their magnitudes.
struct Excerpt {
  std::vector<Range> ranges;
  std::vector<std::int64_t> places;
  std::vector<double> values;
  std::vector<double> magnitudes;

  explicit Excerpt(std::vector<Range> wanted) : ranges(united(std::move(wanted))) {
    std::int64_t size = 0;
    for (const Range& range : ranges) {
      places.push_back(size);
      size += range.size;
    }
    values.resize(size);
    magnitudes.resize(size);
  }

  std::int64_t place_of(std::int64_t position) const {
    const auto range = std::ranges::upper_bound(ranges, position, {}, end_of);
    return places[range - ranges.begin()] + position - range->start;
  }
};

/// Where a term reads and adds.
struct Window {
  const double* x;
  const double* x_magnitudes;
  double* y;
  double* y_magnitudes;
};

template <typename Number>
void add_product(const Matrix& matrix, const Number* matrices, bool forward, const Window& window) {
  const auto [x, x_magnitudes, y, y_magnitudes] = window;
  for (std::int64_t column = 0; column < matrix.columns; ++column) {
    const Number* entries = matrices + matrix.offset + column * matrix.leading_dimension;
    if (forward) {
      const double factor = x[column];
      const double factor_magnitude = x_magnitudes[column];
#pragma omp simd
      for (std::int32_t row = 0; row < matrix.rows; ++row) {
        window.y[row] += entries[row] * factor;
        window.y_magnitudes[row] += std::abs(entries[row]) * factor_magnitude;
      }
    } else {
      double sum = 0;
      double magnitude = 0;
#pragma omp simd reduction(+ : sum, magnitude)
      for (std::int32_t row = 0; row < matrix.rows; ++row) {
        sum += entries[row] * window.x[row];
        magnitude += std::abs(entries[row]) * window.x_magnitudes[row];
      }
      y[column] += sum;
      y_magnitudes[column] += magnitude;
    }
  }
}

void add_transfer(const Pattern& pattern, bool forward, const Window& window) {
  for (std::int32_t row = 0; row < pattern.rows; ++row) {
    for (auto entry = pattern.row_starts[row]; entry < pattern.row_starts[row + 1]; ++entry) {
      const std::int32_t from = forward ? pattern.column_indices[entry] : row;
      const std::int32_t to = forward ? row : pattern.column_indices[entry];
      window.y[to] += pattern.weights[entry] * window.x[from];
      window.y_magnitudes[to] += std::abs(pattern.weights[entry]) * window.x_magnitudes[from];
    }
  }
}

void add_stage(Stage stage, bool forward, const Operands& operands, const Excerpt& input,
               Excerpt& output) {
  // One thread adds all the terms of a cluster of overlapping outputs, in a fixed order.
  std::ranges::stable_sort(stage, {}, [](const Term& term) { return term.output.start; });
  std::vector<std::size_t> clusters;
  std::int64_t reach = 0;
  for (std::size_t index = 0; index < stage.size(); ++index) {
    if (stage[index].output.start >= reach) {
      clusters.push_back(index);
    }
    reach = std::max(reach, end_of(stage[index].output));
  }
  clusters.push_back(stage.size());
#pragma omp parallel for schedule(dynamic) if (input.values.size() > 50'000)
  for (std::size_t cluster = 1; cluster < clusters.size(); ++cluster) {
    for (std::size_t index = clusters[cluster - 1]; index < clusters[cluster]; ++index) {
      const Term& term = stage[index];
      const std::int64_t from = input.place_of(term.input.start);
      const std::int64_t to = output.place_of(term.output.start);
      const Window window{&input.values[from], &input.magnitudes[from], &output.values[to],
                          &output.magnitudes[to]};
      if (term.pattern != nullptr) {
        add_transfer(*term.pattern, forward, window);
      } else if (operands.precision == Precision::float64) {
        add_product(*term.matrix, static_cast<const double*>(operands.matrices), forward, window);
      } else {
        add_product(*term.matrix, static_cast<const float*>(operands.matrices), forward, window);
      }
    }
  }
}

/// The operator times x, on at least the wanted ranges, after the first `count` stages.
Excerpt evaluate(const std::vector<Stage>& stages, std::size_t count, bool forward,
                 const Operands& operands, std::vector<Range> wanted) {
  if (count == 0) {
    Excerpt x(std::move(wanted));
    std::size_t place = 0;
    for (const Range& range : x.ranges) {
      for (std::int64_t index = range.start; index < end_of(range); ++index, ++place) {
        x.values[place] = number_at(operands.x, operands.precision, index);
        x.magnitudes[place] = std::abs(x.values[place]);
      }
    }
    return x;
  }
  const std::vector<Range> needed = united(wanted);
  Stage terms;
  std::vector<Range> inputs;
  for (const Term& term : stages[count - 1]) {
    const auto next = std::ranges::upper_bound(needed, term.output.start, {}, end_of);
    if (next != needed.end() && next->start < end_of(term.output)) {
      terms.push_back(term);
      inputs.push_back(term.input);
      wanted.push_back(term.output);
    }
  }
  const Excerpt input = evaluate(stages, count - 1, forward, operands, std::move(inputs));
  Excerpt output(std::move(wanted));
  add_stage(std::move(terms), forward, operands, input, output);
  return output;
}

}  // namespace

std::vector<Range> output_vectors(const Workload& workload, Direction direction) {
  std::vector<Range> vectors;
  const std::vector<Stage> stages = stages_of(workload, direction);
  for (const Term& term : stages.back()) {
    vectors.push_back(term.output);
  }
  const std::vector<Range> gaps =
      gaps_between(vectors, direction == Direction::forward ? workload.y_size : workload.x_size);
  vectors.insert(vectors.end(), gaps.begin(), gaps.end());
  const auto key = [](const Range& range) { return std::pair(range.start, range.size); };
  std::ranges::sort(vectors, {}, key);
  vectors.erase(std::ranges::unique(vectors, {}, key).begin(), vectors.end());
  return vectors;
}

Reference compute_reference(const Workload& workload, Direction direction, const Operands& operands,
                            Scalars scalars, std::vector<Range> vectors) {
  const std::vector<Stage> stages = stages_of(workload, direction);
  const Excerpt result =
      evaluate(stages, stages.size(), direction == Direction::forward, operands, vectors);
  Reference reference{std::move(vectors)};
  for (const Range& vector : reference.vectors) {
    const std::int64_t place = vector.size == 0 ? 0 : result.place_of(vector.start);
    for (std::int64_t index = 0; index < vector.size; ++index) {
      const double kept =
          scalars.beta == 0
              ? 0
              : scalars.beta * number_at(operands.y, operands.precision, vector.start + index);
      reference.values.push_back(scalars.alpha * result.values[place + index] + kept);
      reference.magnitudes.push_back(std::abs(scalars.alpha) * result.magnitudes[place + index] +
                                     std::abs(kept));
    }
  }
  return reference;
}

}  // namespace cometune::kernels
