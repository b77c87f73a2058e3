#pragma once

#include <vector>

#include "cometune/solver/comet/response/estimate.hpp"

namespace cometune::response {

/// The low-order response that each batch would give alone. Their scatter is the uncertainty.
class Batches {
 public:
  explicit Batches(const SamplingTask& task);

  void add(const Source& source, const SourceSums& sums);

  /// Sets the response's two arrays of deviations.
  void store(Response& response) const;

 private:
  Basis low_;
  std::vector<Estimate> estimates_;
};

}  // namespace cometune::response
