#include <algorithm>

#include "cometune/base/instruction_sets.hpp"
#include "cometune/kernels/gemv/checker.hpp"
#include "cometune/kernels/reference.hpp"

namespace cometune::kernels {
namespace {

template <class Number>
[[gnu::always_inline]] inline void generate_as(Number* buffer, Patch patch, Recipe recipe) {
  const auto scale = static_cast<Number>(patch.scale);
  for (std::int64_t column = 0; column < patch.columns; ++column) {
    const std::int64_t top = patch.offset + column * patch.leading_dimension;
    for (std::int32_t row = 0; row < patch.rows; ++row) {
      buffer[top + row] = scale * draw<Number>(recipe, top + row);
    }
  }
}

COMETUNE_FOR_EACH_INSTRUCTION_SET
void generate_patch(Precision precision, void* buffer, const Patch& patch, Recipe recipe) {
  if (precision == Precision::float64) {
    generate_as(static_cast<double*>(buffer), patch, recipe);
  } else {
    generate_as(static_cast<float*>(buffer), patch, recipe);
  }
}

class CpuChecker final : public Checker {
 public:
  explicit CpuChecker(int threads) : threads_(threads) {}

  void generate(Precision precision, void* buffer, const std::vector<Patch>& patches,
                Recipe recipe) override {
#pragma omp parallel for schedule(guided) if (patches.size() > 256)
    for (const Patch& patch : patches) {
      generate_patch(precision, buffer, patch, recipe);
    }
  }

  void compute_reference(const Request& request, const void* matrices, const void* x,
                         const std::vector<Range>& wanted, Exact* y) override {
    const Reference reference = kernels::compute_reference(
        request.workload(), request.direction(), {request.precision(), matrices, x}, {}, wanted);
    std::fill_n(y, request.given().y_size, Exact{});
    std::size_t place = 0;
    for (const Range& vector : reference.vectors) {
      for (std::int64_t index = 0; index < vector.size; ++index, ++place) {
        y[vector.start + index] = {reference.values[place], reference.magnitudes[place]};
      }
    }
  }

  double affordable_flops() const override { return 3e8 * threads_; }

  std::vector<Tally> compare(Precision precision, const void* y, double factor,
                             const Exact* reference, const std::vector<Range>& vectors) override {
    std::vector<Tally> tallies(vectors.size());
#pragma omp parallel for if (vectors.size() > 256)
    for (std::size_t vector = 0; vector < vectors.size(); ++vector) {
      const auto [start, size] = vectors[vector];
      Tally tally;
      for (std::int64_t index = start; index < start + size; ++index) {
        const double computed = precision == Precision::float64
                                    ? static_cast<const double*>(y)[index]
                                    : static_cast<const float*>(y)[index];
        tally.add(factor * computed, reference[index]);
      }
      tallies[vector] = tally;
    }
    return tallies;
  }

 private:
  int threads_;
};

}  // namespace

std::unique_ptr<Checker> make_cpu_checker(Device& device) {
  return std::make_unique<CpuChecker>(device.info().units);
}

}  // namespace cometune::kernels
