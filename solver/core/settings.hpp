#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "cometune/solver/core/iteration.hpp"
#include "cometune/solver/model/problem.hpp"
#include "cometune/solver/response/reporter.hpp"

namespace cometune::core {

enum class Method { two_level, arnoldi, chebyshev, power };

/// By Method.
const std::vector<std::string>& method_names();

struct SolveSettings {
  std::shared_ptr<kernels::Device> device;
  std::filesystem::path cache;
  kernels::Precision precision = kernels::Precision::float64;
  Method method = Method::two_level;
  Criteria criteria;
  InnerLimits inner;
  response::Reporter reporter;
};

/// Single precision cannot reach the tolerance of double, and stops on the residual instead.
Criteria default_criteria(kernels::Precision precision);

}  // namespace cometune::core
