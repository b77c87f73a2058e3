#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cometune/solver/core/iteration.hpp"
#include "cometune/solver/core/restart.hpp"
#include "cometune/solver/model/problem.hpp"
#include "cometune/solver/response/reporter.hpp"
#include "cometune/tuning/profiles/outputs.hpp"

namespace cometune::core {

enum class Method { two_level, arnoldi, chebyshev, power };

/// By Method.
const std::vector<std::string>& method_names();

/// `mixed` is `full` with most sweeps replaced by fast-class products of small corrections.
enum class Precision { single, mixed, full };

/// By Precision.
const std::vector<std::string>& precision_names();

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

/// Where and how often a solve saves its state.
struct Checkpoints {
  std::filesystem::path file;
  double seconds = 30;
  profiles::Writer writer;
};

struct SolveSettings {
  std::shared_ptr<kernels::Device> device;
  std::filesystem::path cache;
  Scheme scheme;
  Criteria criteria;
  InnerLimits inner;
  bool adjoint = false;
  bool power_sigma = false;
  std::optional<double> target_sigma;    ///< of k; histories are added until it is met
  std::shared_ptr<const Restart> start;  ///< only the lead has it
  std::optional<Checkpoints> checkpoints;
  response::Reporter reporter;
};

/// Single precision cannot reach the tolerance of double, and stops on the residual instead.
Criteria default_criteria(kernels::Precision numbers);

/// Stops on the estimated errors, or short of them where these numbers can get no nearer.
Criteria criteria_for(double tolerance, kernels::Precision numbers);

}  // namespace cometune::core
