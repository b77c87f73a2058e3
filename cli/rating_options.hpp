#pragma once

#include <optional>

#include "arguments.hpp"
#include "cometune/solver/results/results.hpp"

namespace cometune::cli {

/// What puts results in absolute units.
class RatingOptions {
 public:
  void declare(Arguments& arguments);

  /// Throws InputError.
  std::optional<results::Rating> read(const model::Problem& problem) const;

 private:
  std::optional<double> watts_;
  std::optional<double> mev_per_fission_;
};

}  // namespace cometune::cli
