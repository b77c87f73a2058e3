#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "cometune/tuning/search/space.hpp"

namespace cometune::tuning {

/// Decides which point of a space to evaluate next. It knows nothing of devices, so it runs just
/// as well on a recorded space.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// A point that was neither proposed nor told before; none when the rest are not worth trying.
  virtual std::optional<std::size_t> propose() = 0;

  /// Lower is better; infinite for a point that failed. Any point may be told, once.
  virtual void tell(std::size_t point, double score) = 0;
};

/// "guided", "random" or "exhaustive". The space must outlive the strategy. Throws InputError.
std::unique_ptr<Strategy> make_strategy(const std::string& name, const Space& space,
                                        std::uint64_t seed);

std::unique_ptr<Strategy> make_guided_strategy(const Space& space, std::uint64_t seed);

}  // namespace cometune::tuning
