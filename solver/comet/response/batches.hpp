#pragma once

#include <vector>

#include "cometune/solver/comet/response/estimate.hpp"

namespace cometune::response {

/// The low-order response that each batch would give alone. Their scatter is the uncertainty.
class Batches {
 public:
  explicit Batches(const SamplingTask& task);

  void add(const Source& source, const SourceSums& sums);

  /// These are a Response's `batch_deviations` and `batch_reactions`.
  std::vector<float> current_deviations(const KGrid& grid, Mirrors mirrors) const;
  std::vector<float> reaction_deviations(const KGrid& grid, Mirrors mirrors,
                                         const MirrorSplit& rows) const;

 private:
  Basis low_;
  std::vector<Estimate> estimates_;
};

}  // namespace cometune::response
