#pragma once

namespace cometune::monte_carlo {

/// The mean of independent samples and its standard deviation, by Welford's updates.
class RunningMean {
 public:
  void add(double sample);

  double mean() const { return mean_; }
  /// Needs two samples.
  double sigma() const;
  /// 0 where the mean is.
  double relative_sigma() const;

 private:
  int count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

}  // namespace cometune::monte_carlo
