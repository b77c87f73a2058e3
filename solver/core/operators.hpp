#pragma once

#include <memory>
#include <vector>

#include "cometune/solver/core/fast_residuals.hpp"
#include "cometune/solver/core/rates.hpp"
#include "cometune/solver/core/workloads.hpp"

namespace cometune::core {

/// A solve's operators on the device, each planned with the kernel that the profiles advise.
class Operators {
 public:
  Operators(Vectors& vectors, const model::Problem& problem, const response::Library& library,
            const SolveSettings& settings);

  std::unique_ptr<TabulatedOperator> sweep;
  std::unique_ptr<TabulatedOperator> low_sweep;
  std::unique_ptr<FastResiduals> fast;  ///< only in mixed precision
  std::unique_ptr<RateMeter> meter;

  std::vector<Table> low_tables;
  Kernels kernels;
  Precision precision = Precision::full;

 private:
  void plan_sweeps(const model::Problem& problem, const response::Library& library);
  void plan_fast_residuals(const profiles::Choice& exact);
  profiles::Choice choose(const kernels::Request& request) const;

  Vectors& vectors_;
  const SolveSettings& settings_;
  std::vector<std::vector<double>> corners_;
};

}  // namespace cometune::core
