#include "cometune/solver/meshing/meshing.hpp"

#include <utility>

namespace cometune::meshing {

std::unique_ptr<Meshing> Meshing::within(const model::Problem& given, double widest) {
  Folding folding(given);
  model::Problem folded = folding.folded_problem();
  const Stretch stretch(folded);
  model::Problem stretched = stretch.applied_to(std::move(folded));
  std::optional<Parts> parts = parts_within(stretched, widest);
  return parts ? std::make_unique<Meshing>(given, std::move(folding), stretch, std::move(stretched),
                                           std::move(*parts), widest)
               : nullptr;
}

Meshing::Meshing(const model::Problem& given, Folding folding, Stretch stretch,
                 model::Problem stretched, Parts parts, double widest)
    : given_(given),
      folding_(std::move(folding)),
      stretch_(stretch),
      stretched_(std::move(stretched)),
      cutting_(stretched_, std::move(parts)),
      grouping_(cutting_.cut_problem(), widest) {}

Unmeshed Meshing::undone(const results::Results& solved, const Counter& count) const {
  Unmeshed found{.importance = solved.importance};
  const auto rates = [&]() -> const results::Rates& {
    return found.rates ? *found.rates : solved.rates;
  };
  // Each step's noise is weighed by the rates from before that step.
  const auto undo_noise = [&](const auto& undo) {
    if (solved.noise != nullptr) {
      found.noise = undo(found.noise ? *found.noise : *solved.noise);
    }
  };
  if (joining_.changes_anything()) {
    undo_noise([&](const auto& noise) { return joining_.split(noise, rates()); });
    found.rates = joining_.split(rates());
  }
  if (grouping_.changes_anything()) {
    undo_noise([&](const auto& noise) { return grouping_.split(noise, rates()); });
    // An answer that has not converged may be no source at all.
    const results::Rates source =
        solved.converged ? grouping_.source_of(rates()) : results::Rates();
    found.rates = grouping_.split(rates(), count(source));
  }
  if (cutting_.changes_anything()) {
    undo_noise([&](const auto& noise) { return cutting_.joined(noise, rates()); });
    if (!found.importance.empty()) {
      found.importance = cutting_.joined_importance(found.importance, rates());
    }
    found.rates = cutting_.joined(rates());
  }
  if (stretch_.changes_anything()) {
    found.rates = stretch_.undone(rates(), given_.types.front().shape);
  }
  if (folding_.changes_anything()) {
    undo_noise([&](const auto& noise) { return folding_.unfolded(noise, rates()); });
    found.importance = folding_.unfolded_importance(found.importance);
    found.rates = folding_.unfolded(rates());
  }
  return found;
}

std::vector<double> Meshing::undone_errors(std::vector<double> errors,
                                           const results::Rates& solved) const {
  errors = slices_of_cells(std::move(errors));
  if (!cutting_.changes_anything() && !folding_.changes_anything()) {
    return errors;
  }
  std::vector<double> fissions = slices_of_cells(solved.fissions);
  if (cutting_.changes_anything()) {
    errors = cutting_.joined_errors(errors, fissions);
    fissions = cutting_.summed_slices(fissions);
  }
  return folding_.changes_anything() ? folding_.unfolded_errors(errors, fissions)
                                     : std::move(errors);
}

std::vector<double> Meshing::slices_of_cells(std::vector<double> values) const {
  if (joining_.changes_anything()) {
    values = joining_.split_slices(values);
  }
  return grouping_.changes_anything() ? grouping_.split_slices(values) : std::move(values);
}

}  // namespace cometune::meshing
