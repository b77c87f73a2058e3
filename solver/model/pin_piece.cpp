#include "cometune/solver/model/pin_piece.hpp"

#include <algorithm>
#include <utility>

namespace cometune::model {
namespace {

double share_above(const PinPiece& piece, double z) {
  const auto found = std::ranges::upper_bound(piece.stretches, z, {}, &PinPiece::Stretch::top);
  return found != piece.stretches.end() && found->bottom <= z ? found->share : 0;
}

}  // namespace

bool PinPiece::is_cut() const {
  const auto is_partial = [](const Stretch& stretch) { return stretch.share < 1; };
  return !is_zone && std::ranges::any_of(stretches, is_partial);
}

PinPiece::Amount PinPiece::between(double bottom, double top) const {
  Amount amount;
  for (const Stretch& stretch : stretches) {
    const double low = std::max(bottom, stretch.bottom);
    const double high = std::min(top, stretch.top);
    if (low < high) {
      amount.bottom = amount.length > 0 ? amount.bottom : low;
      amount.top = high;
      amount.length += high - low;
      amount.whole_length += (high - low) * stretch.share;
    }
  }
  return amount;
}

void PinPiece::join(const PinPiece& other) {
  std::vector<double> levels;
  for (const PinPiece* piece : {&std::as_const(*this), &other}) {
    for (const Stretch& stretch : piece->stretches) {
      levels.push_back(stretch.bottom);
      levels.push_back(stretch.top);
    }
  }
  std::ranges::sort(levels);
  is_zone = is_zone && other.is_zone;

  std::vector<Stretch> joined;
  for (std::size_t level = 1; level < levels.size(); ++level) {
    const double bottom = levels[level - 1];
    const double top = levels[level];
    const double own = share_above(*this, bottom);
    const double added = share_above(other, bottom);
    const double share = is_zone ? std::min(own + added, 1.0) : std::max(own, added);
    if (share == 0 || bottom == top) {
      continue;
    }
    if (!joined.empty() && joined.back().top == bottom && joined.back().share == share) {
      joined.back().top = top;
    } else {
      joined.push_back({bottom, top, share});
    }
  }
  stretches = std::move(joined);
}

}  // namespace cometune::model
