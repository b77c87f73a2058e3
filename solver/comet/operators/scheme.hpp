#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cometune/kernels/family/accuracy.hpp"

namespace cometune::comet {

enum class Method { two_level, arnoldi, chebyshev, power };

/// By Method.
inline const std::vector<std::string> method_names{"two-level", "arnoldi", "chebyshev", "power"};

/// `mixed` is `full` with most sweeps replaced by fast-class products of small corrections.
enum class Precision { single, mixed, full };

/// By Precision.
inline const std::vector<std::string> precision_names{"single", "mixed", "double"};

/// What decides which workloads a solve runs.
struct Scheme {
  Method method = Method::two_level;
  std::optional<Precision> precision;  ///< else mixed or full, as the profiles advise
  bool symmetry = true;                ///< split each response by its mesh's mirrors

  /// Of the responses and currents.
  kernels::Precision numbers() const {
    return precision == Precision::single ? kernels::Precision::float32
                                          : kernels::Precision::float64;
  }
};

}  // namespace cometune::comet
