#include "rating_options.hpp"

#include <algorithm>

#include "cometune/base/error.hpp"

namespace cometune::cli {

void RatingOptions::declare(Arguments& arguments) {
  arguments.option("--power", "WATTS", watts_,
                   "Also scale results to this power of the modelled part (2-D: per cm of height)");
  arguments.option("--fission-energy", "MEV", mev_per_fission_,
                   "With --power: heat from one fission (default 200)");
}

std::optional<results::Rating> RatingOptions::read(const model::Problem& problem) const {
  if (!watts_) {
    refuse_unused(mev_per_fission_.has_value(), "--fission-energy", "without --power");
    return std::nullopt;
  }
  results::Rating rating{.watts = *watts_};
  rating.mev_per_fission = mev_per_fission_.value_or(rating.mev_per_fission);
  if (rating.watts <= 0 || rating.mev_per_fission <= 0) {
    throw InputError("--power and --fission-energy must be positive");
  }
  if (std::ranges::all_of(problem.types, [](const auto& type) { return type.pins.empty(); })) {
    throw InputError("--power needs fuel, and every fissile material here says `fuel: false`");
  }
  return rating;
}

}  // namespace cometune::cli
