#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "cometune/solver/core/settings.hpp"

namespace cometune::core {

/// Times small samples of a solve's work on its device, or finds their times in the cache.
class Timings {
 public:
  explicit Timings(const SolveSettings& settings) : settings_(settings) {}

  /// One mesh's share of a sweep of `meshes` meshes of that type.
  double mesh_seconds(const model::Problem& problem, int type, int meshes);

  /// Reading or writing one number of a long vector.
  double number_seconds();

 private:
  /// `sample` says all that the time depends on, beside the device and the precision.
  double stored(const std::string& sample, const std::function<double()>& measure);
  double fastest_run(const std::function<void()>& work) const;

  const SolveSettings& settings_;
  bool has_warned_ = false;
};

}  // namespace cometune::core
