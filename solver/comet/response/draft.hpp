#pragma once

#include "cometune/solver/comet/response/batches.hpp"
#include "cometune/solver/comet/response/response.hpp"

namespace cometune::response {

/// What the histories of a mesh have given so far.
class Draft {
 public:
  Draft(const SamplingTask& task, const std::vector<Source>& sources);

  void add(const Source& source, const SourceSums& sums);

  std::int64_t histories() const { return outline_.histories; }

  /// Once all sources are added.
  Response finished() const;

 private:
  Basis basis_;
  MirrorSplit reaction_split_;
  Response outline_;  ///< without its arrays
  Estimate estimate_;
  Batches batches_;
};

/// The host's memory for one mesh.
struct GenerationBytes {
  double response = 0;
  double draft = 0;
  double sampling = 0;  ///< a tally and its sums
};

GenerationBytes bytes_to_generate(const SamplingTask& task);

}  // namespace cometune::response
