#pragma once

#include <cstdint>
#include <optional>

#include "cometune/solver/model/problem.hpp"

namespace cometune::model {

/// What a caller states in place of the problem file.
struct Overrides {
  std::optional<int> space;
  std::optional<int> angle;
  std::optional<int> face_groups;
  std::optional<std::int64_t> histories;
  std::optional<std::uint64_t> seed;
  bool pin_details = false;
  bool has_target = false;  ///< for the error, which outside responses cannot meet

  /// Throws InputError.
  Problem applied_to(Problem problem) const;
};

}  // namespace cometune::model
