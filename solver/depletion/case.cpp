#include "cometune/solver/depletion/case.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <set>

#include "cometune/base/error.hpp"
#include "cometune/solver/nuclides/composition.hpp"
#include "cometune/solver/nuclides/reader/stand_ins.hpp"

namespace cometune::depletion {
namespace {

double kilograms_in(const Region& region, const nuclides::Library& library) {
  double grams_per_cm3 = 0;
  for (const auto& [name, density] : region.composition->densities) {
    if (is_heavy_metal(name)) {
      grams_per_cm3 += density / nuclides::avogadro * library.nuclides().at(name).grams_per_mole();
    }
  }
  return 1e-3 * grams_per_cm3 * region.area;
}

DividedProblem divided(const model::Problem& problem, const model::Entry& depletion) {
  try {
    return divide_into_regions(problem);
  } catch (const InputError& error) {
    depletion.fail(error.what());
  }
}

/// Any other nuclide that the chain lacks just stays as it is.
void require_all_that_burns(const Case& given, const std::filesystem::path& file) {
  std::set<std::string> missing;
  for (const Region& region : given.regions) {
    for (const auto& [name, density] : region.composition->densities) {
      if ((is_heavy_metal(name) || is_burnable_absorber(name)) && given.chain.find(name) < 0) {
        missing.insert(name);
      }
    }
  }
  if (!missing.empty()) {
    throw InputError(
        fmt::format("the chain {} lacks {}, which would then never burn; give a chain that has all "
                    "of the heavy metal and the burnable absorbers",
                    file.string(), fmt::join(missing, ", ")));
  }
}

/// A chain's Q leaves out the gamma rays from the capture of a fission's spare neutrons. With the
/// default, U235 gives 202 MeV and Pu239 208, as is usual for light-water reactors.
void add_capture_energy(const model::Entry& depletion, Chain& chain) {
  const model::Entry* stated = depletion.find("capture_energy");
  const double mev = stated != nullptr ? stated->number(0, 30) : 9;
  for (ChainNuclide& nuclide : chain.nuclides) {
    if (nuclide.fission_energy > 0) {
      nuclide.fission_energy += 1e6 * mev;
    }
  }
}

}  // namespace

double Case::all_kilograms() const {
  return std::accumulate(kilograms.begin(), kilograms.end(), 0.0);
}

Case read_case(const model::Entry& top, const std::optional<std::filesystem::path>& chain,
               nuclides::ProblemReader& reader) {
  const model::Problem given = reader.read_unshielded(top);
  const model::Entry* depletion = top.find("depletion");
  if (depletion == nullptr) {
    top.fail(
        "the problem has no 'depletion'; add one, such as "
        "'depletion: {specific_power: 38, steps: {burnup: 2, count: 30}}', or for a core 'cycles'");
  }
  Case found{divided(given, *depletion)};
  // It would be of the fresh fuel, and the results are of the last step.
  found.problem.reference.reset();
  for (const Region& region : found.regions) {
    found.kilograms.push_back(kilograms_in(region, reader.library()));
  }
  std::vector<const model::Material*> materials;
  for (const model::MeshType& type : found.problem.types) {
    for (const model::Material& material : type.materials) {
      materials.push_back(&material);
    }
  }
  nuclides::check_stand_ins(materials, found.areas, reader.library(), top.at("materials"),
                            found.problem.warnings);
  found.steps = read_steps(*depletion, found.all_kilograms());
  const model::Entry* named = depletion->find("chain");
  const std::filesystem::path& file = found.problem.files.emplace_back(
      chain ? *chain : (named != nullptr ? named->named_file() : reader.folder() / "chain.xml"));
  found.chain = read_chain(file);
  add_capture_energy(*depletion, found.chain);
  require_all_that_burns(found, file);
  constexpr std::size_t most_densities = 100'000'000;
  if (found.steps.size() * found.regions.size() * found.chain.nuclides.size() > most_densities) {
    depletion->at("steps").fail(
        fmt::format("{} steps of {} nuclides in {} regions are past the limit of 1e8 densities; "
                    "give fewer steps",
                    found.steps.size(), found.chain.nuclides.size(), found.regions.size()));
  }
  return found;
}

}  // namespace cometune::depletion
