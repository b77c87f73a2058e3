#pragma once

#include <memory>

#include "cometune/solver/comet/operators/tabulated_operator.hpp"

namespace cometune::comet {

/// Residuals near an anchor (J₀, k₀) whose own residual r₀ is known in FP64:
///
///   r(J, k) ≈ r₀ + (sweep(k₀) − I) · (J − J₀) + ln(k / k₀) · slope
///
/// The product is of the fast class. Its error is a small part of J − J₀, not of J, so it shrinks
/// from one anchor to the next.
class FastResiduals {
 public:
  /// The planner has planned for the workload of `sweep`, in the fast class.
  FastResiduals(Vectors& vectors, TabulatedOperator& sweep, const Planner& planner);

  void anchor(Span currents, double k, Span residual);
  void evaluate(Span currents, double k, Span residual);

  std::int64_t applications() const { return applications_; }

 private:
  Vectors& vectors_;
  TabulatedOperator& sweep_;
  std::shared_ptr<kernels::Plan> plan_;
  double k_ = 0;
  Vector currents_;
  Vector residual_;
  Vector slope_;  ///< d sweep / d ln k · J, at the first anchor
  /// These three hold floats.
  Vector matrices_;
  Vector input_;
  Vector output_;
  std::int64_t applications_ = 0;
};

}  // namespace cometune::comet
