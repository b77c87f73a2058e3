#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "cometune/kernels/family/trial.hpp"
#include "cometune/kernels/reference.hpp"

namespace cometune::kernels {

/// The error is the largest ‖y − ŷ‖ / ‖magnitudes‖ of an output vector, and the bias the vectors'
/// mean of Σ sign(ŷ)(y − ŷ) / Σ magnitudes.
struct VectorDeviation : Deviation {
  Range worst;
};

/// Compares a whole result on the host with the reference's vectors.
inline VectorDeviation measure_deviation(const Reference& reference, Precision precision,
                                         const void* result) {
  VectorDeviation deviation;
  std::size_t place = 0;
  std::size_t counted = 0;
  for (const Range& vector : reference.vectors) {
    double error_squares = 0;
    double magnitude_squares = 0;
    double signed_errors = 0;
    double magnitudes = 0;
    for (std::int64_t index = vector.start; index < vector.start + vector.size; ++index, ++place) {
      const double difference =
          (precision == Precision::float64 ? static_cast<const double*>(result)[index]
                                           : static_cast<const float*>(result)[index]) -
          reference.values[place];
      error_squares += difference * difference;
      magnitude_squares += reference.magnitudes[place] * reference.magnitudes[place];
      signed_errors += reference.values[place] < 0 ? -difference : difference;
      magnitudes += reference.magnitudes[place];
    }
    double error = error_squares == 0 ? 0 : std::sqrt(error_squares / magnitude_squares);
    if (std::isnan(error)) {
      error = std::numeric_limits<double>::infinity();
    }
    if (error > deviation.error) {
      deviation.error = error;
      deviation.worst = vector;
    }
    if (magnitudes > 0 && std::isfinite(error)) {
      deviation.bias += signed_errors / magnitudes;
      ++counted;
    }
  }
  deviation.bias /= static_cast<double>(std::max<std::size_t>(counted, 1));
  return deviation;
}

}  // namespace cometune::kernels
