#include <algorithm>
#include <cmath>

#include "cometune/solver/linalg/vectors.hpp"

namespace cometune::linalg {
namespace {

/// Vectors are worked through in stretches that stay in the first-level cache. The stretches do
/// not depend on the thread count, so neither do the sums.
constexpr std::int64_t stretch = 1024;

/// Below this many numbers, waking the threads costs more than it saves.
constexpr std::int64_t worth_threads = 1 << 17;

template <class Real>
class CpuArithmetic : public Arithmetic {
 public:
  std::vector<double> dots(std::span<const Span> many, Span one) override {
    const auto count = static_cast<std::int64_t>(many.size());
    const std::int64_t stretches = (one.size + stretch - 1) / stretch;
    std::vector<double> partial(stretches * count);
#pragma omp parallel for if (one.size * count > worth_threads)
    for (std::int64_t index = 0; index < stretches; ++index) {
      const std::int64_t start = index * stretch;
      const std::int64_t length = std::min(stretch, one.size - start);
      for (std::int64_t term = 0; term < count; ++term) {
        partial[index * count + term] =
            dot(numbers(many[term]) + start, numbers(one) + start, length);
      }
    }
    std::vector<double> sums(count);
    for (std::size_t index = 0; index < partial.size(); ++index) {
      sums[index % count] += partial[index];
    }
    return sums;
  }

  void combine(Span result, std::span<const Term> terms) override {
#pragma omp parallel for if (result.size * terms.size() > worth_threads)
    for (std::int64_t start = 0; start < result.size; start += stretch) {
      const std::int64_t length = std::min(stretch, result.size - start);
      double sums[stretch];
      std::fill_n(sums, length, 0);
      for (const Term& term : terms) {
        const Real* values = numbers(term.vector) + start;
        for (std::int64_t index = 0; index < length; ++index) {
          sums[index] += term.factor * values[index];
        }
      }
      std::copy_n(sums, length, numbers(result) + start);
    }
  }

  void copy_runs(Span from, Span to, Runs runs) override {
#pragma omp parallel for if (runs.count * runs.width > worth_threads)
    for (std::int64_t run = 0; run < runs.count; ++run) {
      std::copy_n(numbers(from) + run * runs.from_stride, runs.width,
                  numbers(to) + run * runs.to_stride);
    }
  }

  std::vector<double> dots_by_group(const Groups& groups, Span first, Span second) override {
    std::vector<double> sums(groups.count);
#pragma omp parallel for if (first.size > worth_threads)
    for (int group = 0; group < groups.count; ++group) {
      double sum = 0;
      for (int index = groups.starts[group]; index < groups.starts[group + 1]; ++index) {
        const std::int64_t start = std::int64_t{groups.members[index]} * groups.width;
        sum += dot(numbers(first) + start, numbers(second) + start, groups.width);
      }
      sums[group] = sum;
    }
    return sums;
  }

  void add_by_group(const Groups& groups, Span shape, Span base, Span result) override {
#pragma omp parallel for if (result.size > worth_threads)
    for (std::int64_t run = 0; run < result.size / groups.width; ++run) {
      const double factor = groups.values[groups.of_runs[run]];
      for (std::int64_t index = run * groups.width; index < (run + 1) * groups.width; ++index) {
        numbers(result)[index] = numbers(base)[index] + factor * numbers(shape)[index];
      }
    }
  }

  double largest_ratio(Span change, Span base, Span counts, double floor) override {
    double largest = 0;
#pragma omp parallel for reduction(max : largest) if (change.size > worth_threads)
    for (std::int64_t index = 0; index < change.size; ++index) {
      if (numbers(counts)[index] != 0) {
        const double bottom = std::max<double>(numbers(base)[index], floor);
        largest = std::max(largest, std::fabs(numbers(change)[index]) / bottom);
      }
    }
    return largest;
  }

  void narrow(Span from, Span floats) override {
#pragma omp parallel for if (from.size > worth_threads)
    for (std::int64_t index = 0; index < from.size; ++index) {
      static_cast<float*>(floats.data)[index] = static_cast<float>(numbers(from)[index]);
    }
  }

  void add_floats(Span floats, Span to) override {
#pragma omp parallel for if (to.size > worth_threads)
    for (std::int64_t index = 0; index < to.size; ++index) {
      numbers(to)[index] += static_cast<const float*>(floats.data)[index];
    }
  }

 private:
  static Real* numbers(Span span) { return static_cast<Real*>(span.data); }

  static double dot(const Real* first, const Real* second, std::int64_t length) {
    constexpr int lanes = 8;
    double sums[lanes] = {};
    std::int64_t index = 0;
    for (; index + lanes <= length; index += lanes) {
      for (int lane = 0; lane < lanes; ++lane) {
        sums[lane] += static_cast<double>(first[index + lane]) * second[index + lane];
      }
    }
    double sum = 0;
    for (; index < length; ++index) {
      sum += static_cast<double>(first[index]) * second[index];
    }
    for (const double lane : sums) {
      sum += lane;
    }
    return sum;
  }
};

}  // namespace

std::unique_ptr<Arithmetic> make_cpu_arithmetic(kernels::Precision precision) {
  if (precision == kernels::Precision::float64) {
    return std::make_unique<CpuArithmetic<double>>();
  }
  return std::make_unique<CpuArithmetic<float>>();
}

}  // namespace cometune::linalg
