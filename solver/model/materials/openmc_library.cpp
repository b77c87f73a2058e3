#include "cometune/solver/model/materials/openmc_library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/base/error.hpp"
#include "cometune/solver/model/limits.hpp"
#include "cometune/solver/model/materials/binned_scattering.hpp"
#include "cometune/solver/storage/hdf5.hpp"

namespace cometune::model {
namespace {

using storage::Hdf5Group;
using Numbers = std::vector<double>;

constexpr double temperature_tolerance = 10;  // K, as in OpenMC

Hdf5Group open_library(const std::filesystem::path& file) {
  Hdf5Group library = Hdf5Group::open_file(file);
  if (!library.has_attribute("filetype") || library.text("filetype") != "mgxs") {
    throw Failure(file.string() + " is not an OpenMC multigroup library");
  }
  return library;
}

/// Reports a fault of the library as one of the problem that names it.
template <class Read>
auto blaming(const Entry& source, Read read) {
  try {
    return read();
  } catch (const Failure& failure) {
    source.fail(fmt::format("{}; give a file written by openmc.MGXSLibrary.export_to_hdf5",
                            failure.what()));
  }
}

Hdf5Group at_temperature(const Hdf5Group& data, const LibrarySet& set) {
  const Names names = data.group("kTs").members();
  if (names.size() == 1 && !set.temperature) {
    return data.group(names[0]);
  }
  const auto distance = [&](const std::string& name) {
    const auto kelvin = parse_number(name.substr(0, name.size() - 1));
    return kelvin && set.temperature ? std::fabs(*kelvin - *set.temperature) : INFINITY;
  };
  const auto nearest = std::ranges::min_element(names, {}, distance);
  if (nearest == names.end() || distance(*nearest) > temperature_tolerance) {
    set.reading.source.fail(fmt::format(
        "{} in {} {}; set 'temperature' in kelvin, and {}", quote(set.name), set.file.string(),
        set.temperature ? fmt::format("has no data near {} K", *set.temperature)
                        : "has several temperatures",
        suggest("", names)));
  }
  return data.group(*nearest);
}

/// The datasets of one set at one temperature.
struct Datasets {
  Hdf5Group group;
  const LibrarySet& set;
  std::size_t groups;

  [[noreturn]] void refuse(const std::string& name, const std::string& fault) const {
    throw Failure(
        fmt::format("'{}' of {} in {} {}", name, quote(set.name), set.file.string(), fault));
  }

  /// The size is checked before any memory is taken.
  Numbers read(const std::string& name, std::size_t count, double lowest) const {
    const storage::Extents extents = group.extents(name);
    if (std::accumulate(extents.begin(), extents.end(), 1.0, std::multiplies()) != count) {
      refuse(name, fmt::format("does not have the {} values that its groups call for", count));
    }
    Numbers values = group.read<double>(name);
    for (const double value : values) {
      if (!(value >= lowest && value <= limits::largest_cross_section)) {
        refuse(name, fmt::format("holds the impossible value {}", value));
      }
    }
    return values;
  }

  Numbers vector(const std::string& name, double lowest = 0) const {
    return group.has(name) ? read(name, groups, lowest) : Numbers{};
  }

  /// Unpacks the bands of `scatter_data` into `terms` full matrices.
  std::vector<Numbers> bands(const std::string& name, int terms) const {
    const Numbers first = read("scatter_data/g_min", groups, 1);
    const Numbers last = read("scatter_data/g_max", groups, 1);
    std::vector<std::size_t> places;
    for (std::size_t from = 0; from < groups; ++from) {
      if (last[from] > groups || first[from] > last[from]) {
        refuse("g_max", "lies outside the groups");
      }
      for (auto to = static_cast<std::size_t>(first[from]); to <= last[from]; ++to) {
        places.push_back(from * groups + to - 1);
      }
    }
    const Numbers packed = read(name, places.size() * terms, -limits::largest_cross_section);
    std::vector<Numbers> matrices(terms, Numbers(groups * groups));
    for (std::size_t index = 0; index < packed.size(); ++index) {
      matrices[index % terms][places[index / terms]] = packed[index];
    }
    return matrices;
  }

  /// Neutrons born in each group per unit flux in each group, [from · groups + to]. `name` is a
  /// matrix, or a list that goes with a spectrum. Delayed neutrons may have one of each by family.
  Numbers production(const std::string& name, const std::string& own_spectrum) const {
    const bool is_delayed = name.starts_with("delayed");
    const storage::Extents extents = group.extents(name);
    const std::size_t families = is_delayed && extents.size() > 1 ? count_families(name) : 1;
    if (extents.size() == (is_delayed ? 3 : 2)) {
      return summed_over_families(name, families, groups * groups);
    }
    Numbers matrix(groups * groups);
    const std::string spectrum = group.has(own_spectrum) ? own_spectrum : "chi";
    const Numbers yield = read(name, families * groups, 0);
    const Numbers chi =
        groups == 1 ? Numbers{1}
                    : read(spectrum, group.extents(spectrum).size() > 1 ? yield.size() : groups, 0);
    for (std::size_t index = 0; index < yield.size(); ++index) {
      const double* shares = &chi[index / groups * groups % chi.size()];
      const double sum = std::accumulate(shares, shares + groups, 0.0);
      for (std::size_t to = 0; to < groups && sum > 0; ++to) {
        matrix[index % groups * groups + to] += yield[index] * shares[to] / sum;
      }
    }
    return matrix;
  }

  std::size_t count_families(const std::string& name) const {
    const storage::Extents extents = group.extents(name);
    if (extents.empty() || extents[0] > 100) {
      refuse(name, "does not have from 1 to 100 delayed groups");
    }
    return extents[0];
  }

  Numbers summed_over_families(const std::string& name, std::size_t families,
                               std::size_t size) const {
    const Numbers values = read(name, families * size, 0);
    Numbers sums(size);
    for (std::size_t index = 0; index < values.size(); ++index) {
      sums[index % size] += values[index];
    }
    return sums;
  }
};

/// Splits a production matrix into nu_fission and a spectrum for each group.
void split_production(const Numbers& matrix, std::size_t groups, Material& material) {
  material.nu_fission = Numbers(groups);
  for (std::size_t index = 0; index < matrix.size(); ++index) {
    material.nu_fission[index / groups] += matrix[index];
  }
  material.chi = matrix;
  for (std::size_t index = 0; index < matrix.size(); ++index) {
    if (const double yield = material.nu_fission[index / groups]; yield > 0) {
      material.chi[index] /= yield;
    }
  }
}

/// As in OpenMC, `beta` goes with the total, and without it the prompt and delayed parts count.
void read_fission_neutrons(const Datasets& sets, Material& material) {
  const Hdf5Group& group = sets.group;
  const std::size_t groups = sets.groups;
  const bool has_parts = group.has("prompt-nu-fission") && group.has("delayed-nu-fission");
  if (has_parts && !(group.has("beta") && group.has("nu-fission"))) {
    Numbers total = sets.production("prompt-nu-fission", "chi-prompt");
    material.delayed = sets.production("delayed-nu-fission", "chi-delayed");
    for (std::size_t index = 0; index < total.size(); ++index) {
      total[index] += material.delayed[index];
      material.delayed[index] /= total[index] > 0 ? total[index] : 1;
    }
    split_production(total, groups, material);
    return;
  }
  if (!group.has("nu-fission")) {
    if (group.has("prompt-nu-fission")) {
      sets.refuse("prompt-nu-fission", "comes with neither 'delayed-nu-fission' nor 'nu-fission'");
    }
    return;
  }
  if (group.extents("nu-fission").size() == 1 && (group.has("chi") || !group.has("chi-prompt"))) {
    material.nu_fission = sets.vector("nu-fission");
    material.chi = sets.vector("chi");
  } else {
    split_production(sets.production("nu-fission", "chi-prompt"), groups, material);
  }
  if (group.has("beta")) {
    const Numbers beta = sets.summed_over_families("beta", sets.count_families("beta"),
                                                   group.extents("beta").size() > 1 ? groups : 1);
    for (std::size_t index = 0; index < groups * groups; ++index) {
      material.delayed.push_back(beta[index / groups % beta.size()]);
    }
  }
}

/// None for a Legendre series.
std::optional<Binning> binning_of(const Hdf5Group& data, const LibrarySet& set) {
  const auto form = [&](const char* key, const char* usual) {
    return data.has_attribute(key) ? as_keyword(data.text(key)) : usual;
  };
  if (form("representation", "isotropic") != "isotropic") {
    set.reading.source.fail(
        fmt::format("the representation of {} in {} is {}; write the library with 'isotropic'",
                    quote(set.name), set.file.string(), quote(data.text("representation"))));
  }
  const std::string format = form("scatter_format", "legendre");
  if (format != "legendre" && format != "histogram" && format != "tabular") {
    throw Failure(fmt::format("the scatter_format of {} in {} is the unknown {}", quote(set.name),
                              set.file.string(), quote(format)));
  }
  return format == "legendre"
             ? std::nullopt
             : std::optional(format == "tabular" ? Binning::tabular : Binning::histogram);
}

/// [Legendre order][from · groups + to]
std::vector<Numbers> read_scattering(const Hdf5Group& data, const Datasets& sets) {
  const LibrarySet& set = sets.set;
  const std::optional<Binning> binning = binning_of(data, set);
  const std::int64_t order = data.integer("order");
  if (!binning) {
    if (order < 0 || order > limits::legendre_order) {
      set.reading.source.fail(
          fmt::format("{} in {} has Legendre order {}; write it with at most {}", quote(set.name),
                      set.file.string(), order, limits::legendre_order));
    }
    return sets.bands("scatter_data/scatter_matrix", static_cast<int>(order) + 1);
  }
  const std::size_t transfers = sets.groups * sets.groups;
  if (order < (binning == Binning::tabular ? 2 : 1) ||
      order > limits::model_bytes / static_cast<std::int64_t>(transfers * sizeof(double))) {
    sets.refuse("order", "is no possible number of cosines");
  }
  const std::vector<Numbers> bins =
      sets.bands("scatter_data/scatter_matrix", static_cast<int>(order));
  std::vector<Numbers> scatter(limits::legendre_order + 1, Numbers(transfers));
  Numbers values(bins.size());
  for (std::size_t transfer = 0; transfer < transfers; ++transfer) {
    std::ranges::transform(bins, values.begin(), [&](const Numbers& bin) { return bin[transfer]; });
    const Numbers moments = legendre_moments(values, *binning, limits::legendre_order);
    for (std::size_t degree = 0; degree < moments.size(); ++degree) {
      scatter[degree][transfer] = moments[degree];
    }
  }
  return scatter;
}

NamedMaterial read_set(const LibrarySet& set, const std::string& material_name) {
  const Hdf5Group library = open_library(set.file);
  const std::int64_t groups = library.integer("energy_groups");
  if (groups < 1 || groups > limits::groups) {
    set.reading.source.fail(fmt::format("{} has {} groups; condense it to at most {}",
                                        set.file.string(), groups, limits::groups));
  }
  const Hdf5Group data = library.group(set.name);
  const Datasets sets{at_temperature(data, set), set, static_cast<std::size_t>(groups)};

  std::vector<Numbers> scatter = read_scattering(data, sets);
  Material material{.name = material_name,
                    .total = sets.vector("total"),
                    .absorption = sets.read("absorption", groups, -limits::largest_cross_section),
                    .scatter = std::move(scatter),
                    .inverse_speed = sets.vector("inverse-velocity")};
  // OpenMC's matrix already counts the neutrons that come out.
  Numbers collisions = material.scatter[0];
  if (sets.group.has("scatter_data/multiplicity_matrix")) {
    const Numbers multiplicity = sets.bands("scatter_data/multiplicity_matrix", 1)[0];
    for (std::size_t index = 0; index < collisions.size(); ++index) {
      collisions[index] /= multiplicity[index] > 0 ? multiplicity[index] : 1;
    }
  }
  for (std::size_t group = material.total.size(); group < groups; ++group) {
    const auto row = collisions.begin() + static_cast<std::ptrdiff_t>(group * groups);
    material.total.push_back(std::accumulate(row, row + groups, material.absorption[group]));
  }

  read_fission_neutrons(sets, material);
  material.fission = sets.vector("fission");

  return finish_material(std::move(material), collisions, set.reading);
}

}  // namespace

Names list_library(const std::filesystem::path& file, const Entry& source) {
  return blaming(source, [&] { return open_library(file).members(); });
}

NamedMaterial read_library_set(const LibrarySet& set, const std::string& material_name) {
  return blaming(set.reading.source, [&] { return read_set(set, material_name); });
}

}  // namespace cometune::model
