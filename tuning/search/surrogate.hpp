#pragma once

#include <span>
#include <vector>

#include "cometune/tuning/search/space.hpp"

namespace cometune::tuning {

/// A Gaussian process over one variant's points, for the cost model's error: ln(measured /
/// predicted). That error is taken to be the sum of
///
///   an offset, for a model that is too hopeful or too wary of the whole variant;
///   a multiple of ln(predicted), for one that overstates or understates what the knobs do;
///   an effect of each knob alone, smooth along its ordered values;
///   an effect of all knobs together.
class Surrogate {
 public:
  explicit Surrogate(std::span<const Point> points);

  /// Costs one pass over the points for each earlier observation.
  void observe(std::size_t point, double error);

  double mean(std::size_t point) const { return means_[point]; }
  double deviation(std::size_t point) const;

 private:
  double covariance(std::size_t first, std::size_t second) const;

  /// How alike two values of a knob are, from 0 to 1.
  struct Axis {
    std::size_t values = 0;
    std::vector<double> likeness;       ///< [value][value]
    std::vector<std::size_t> value_of;  ///< [point]
  };

  std::vector<Axis> axes_;
  std::vector<double> predictions_;  ///< ln(predicted), less the least of them
  std::vector<double> means_;
  std::vector<double> variances_;
  std::vector<std::vector<double>> factors_;  ///< [observation][point]: a Cholesky factor's columns
  double surprise_ = 0;  ///< the sum of the observations' squared standard scores
};

}  // namespace cometune::tuning
