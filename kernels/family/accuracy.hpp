#pragma once

#include <cstddef>
#include <string_view>

namespace cometune::kernels {

/// How numbers are stored in the caller's matrices and vectors.
enum class Precision { float32, float64 };

/// What a plan promises of every output vector, against an FP64 reference; strictest first.
enum class Accuracy { fp64, fp32, fast };

/// The `fp64` class works on doubles, the others on floats.
constexpr Precision precision_of(Accuracy accuracy) {
  return accuracy == Accuracy::fp64 ? Precision::float64 : Precision::float32;
}

constexpr std::size_t bytes_per_number(Precision precision) {
  return precision == Precision::float64 ? sizeof(double) : sizeof(float);
}

/// The class's bound on ‖y − ŷ‖ / ‖ |A||x| ‖ for each output vector.
constexpr double error_limit(Accuracy accuracy) {
  switch (accuracy) {
    case Accuracy::fp64:
      return 1e-13;
    case Accuracy::fp32:
      return 4e-6;
    case Accuracy::fast:
      break;
  }
  return 2e-3;
}

/// The class's bound on the batch's mean signed error: a bias would shift an eigenvalue.
constexpr double bias_limit(Accuracy accuracy) {
  return accuracy == Accuracy::fp32 ? 1e-6 : error_limit(accuracy);
}

std::string_view name_of(Accuracy accuracy);

/// Reads "fp64", "fp32" or "fast"; throws InputError otherwise.
Accuracy parse_accuracy(std::string_view name);

}  // namespace cometune::kernels
