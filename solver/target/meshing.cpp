#include "cometune/solver/target/meshing.hpp"

namespace cometune::target {

Unmeshed Meshing::from_monte_carlo(const results::Results& solved) const {
  Unmeshed found;
  undo_stretch(solved, found);
  return found;
}

Unmeshed Meshing::from_comet(const results::Results& solved) const {
  Unmeshed found{.importance = solved.importance};
  if (joining_.changes_anything()) {
    found.rates = joining_.split(solved.rates);
    if (solved.noise != nullptr) {
      found.noise = joining_.split(*solved.noise, solved.rates);
    }
  }
  if (cutting_.changes_anything()) {
    const results::Rates& cut = found.rates ? *found.rates : solved.rates;
    if (solved.noise != nullptr) {
      found.noise = cutting_.joined(found.noise ? *found.noise : *solved.noise, cut);
    }
    if (!found.importance.empty()) {
      found.importance = cutting_.joined_importance(found.importance, cut);
    }
    found.rates = cutting_.joined(cut);
  }
  undo_stretch(solved, found);
  return found;
}

std::vector<double> Meshing::slices_from_comet(std::vector<double> values) const {
  if (joining_.changes_anything()) {
    values = joining_.split_slices(values);
  }
  return cutting_.changes_anything() ? cutting_.joined_slices(values) : std::move(values);
}

void Meshing::undo_stretch(const results::Results& solved, Unmeshed& found) const {
  if (stretch_.changes_anything()) {
    found.rates = stretch_.undone(found.rates.value_or(solved.rates), given_.types.front().shape);
  }
}

}  // namespace cometune::target
