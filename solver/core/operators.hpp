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
  Operators(Vectors& vectors, const Part& part, const Responses& responses,
            const SolveSettings& settings);

  std::unique_ptr<TabulatedOperator> sweep;
  std::unique_ptr<TabulatedOperator> low_sweep;
  std::unique_ptr<FastResiduals> fast;  ///< only in mixed precision
  std::unique_ptr<RateMeter> meter;

  Job low_job;                    ///< of the whole core
  std::vector<Table> low_tables;  ///< of the part's types
  Kernels kernels;
  Precision precision = Precision::full;

 private:
  void tabulate_low_order(const Responses& responses);
  std::vector<UploadedTable> upload_full_order(const Responses& responses);
  void plan_fast_residuals(double exact_seconds);

  Vectors& vectors_;
  const Part& part_;
  const SolveSettings& settings_;
  std::vector<std::vector<double>> corners_;
};

}  // namespace cometune::core
