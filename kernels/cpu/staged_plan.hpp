#pragma once

#include <functional>
#include <memory>

#include "cometune/kernels/variant.hpp"

namespace cometune::kernels::cpu {

/// What a CPU variant supplies: the products of one direction, without the schedule's maps.
class ProductStage {
 public:
  virtual ~ProductStage() = default;

  virtual void update_matrices(const void* matrices) = 0;

  /// output ← α · products(input) + β · output, on the whole output.
  virtual void apply(const void* input, void* output, Scalars scalars) = 0;

  virtual std::size_t bytes() const = 0;
};

/// The schedule, and the request that it came from, outlive the stage.
using StageMaker = std::function<std::unique_ptr<ProductStage>(const Request&, Direction)>;

/// A plan that runs the unfused maps as passes of their own around the variant's products.
std::unique_ptr<Plan> make_staged_plan(const Request& request, Fuse fuse, int threads,
                                       StageMaker make_stage);

/// A staged plan of Stage<float> or Stage<double>, built from (request, direction, settings).
template <template <typename> typename Stage>
std::unique_ptr<Plan> make_staged_plan(const Request& request, Fuse fuse,
                                       const Settings& settings) {
  const auto make_stage = [settings](const Request& kept,
                                     Direction direction) -> std::unique_ptr<ProductStage> {
    if (kept.precision() == Precision::float64) {
      return std::make_unique<Stage<double>>(kept, direction, settings);
    }
    return std::make_unique<Stage<float>>(kept, direction, settings);
  };
  return make_staged_plan(request, fuse, static_cast<int>(settings.at("threads")), make_stage);
}

}  // namespace cometune::kernels::cpu
