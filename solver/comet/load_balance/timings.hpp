#pragma once

#include <functional>
#include <string>

#include "cometune/base/context.hpp"
#include "cometune/solver/comet/operators/scheme.hpp"

namespace cometune::comet {

/// Times small samples of a solve's work on its device, or finds their times in the cache.
class Timings {
 public:
  explicit Timings(const Context& context, const Scheme& scheme)
      : context_(context), scheme_(scheme) {}

  /// One mesh's share of a sweep of `meshes` meshes of that type.
  double mesh_seconds(const model::Problem& problem, int type, int meshes);

  /// Reading or writing one number of a long vector.
  double number_seconds();

 private:
  /// `sample` says all that the time depends on, beside the device and the precision.
  double stored(const std::string& sample, const std::function<double()>& measure);
  double fastest_run(const std::function<void()>& work) const;

  const Context& context_;
  const Scheme& scheme_;
  bool has_warned_ = false;
};

}  // namespace cometune::comet
