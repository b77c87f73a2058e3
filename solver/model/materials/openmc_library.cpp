#include "cometune/solver/model/materials/openmc_library.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/base/error.hpp"
#include "cometune/solver/model/limits.hpp"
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

  /// Neutrons born in each group per unit flux in each group, [from · groups + to].
  Numbers production() const {
    Numbers matrix(groups * groups);
    const auto add = [&](const std::string& name, const std::string& own_spectrum, bool delayed) {
      const storage::Extents extents = group.extents(name);
      const std::size_t families = delayed && extents.size() > 1 ? extents[0] : 1;
      if (families > 100) {
        refuse(name, "has too many delayed groups");
      }
      const std::string spectrum = group.has(own_spectrum) ? own_spectrum : "chi";
      if (extents.size() == (delayed ? 3 : 2)) {
        const Numbers values = read(name, families * matrix.size(), 0);
        for (std::size_t index = 0; index < values.size(); ++index) {
          matrix[index % matrix.size()] += values[index];
        }
        return;
      }
      const Numbers yield = read(name, families * groups, 0);
      const Numbers chi =
          read(spectrum, group.extents(spectrum).size() > 1 ? yield.size() : groups, 0);
      for (std::size_t index = 0; index < yield.size(); ++index) {
        const double* shares = &chi[index / groups * groups % chi.size()];
        const double sum = std::accumulate(shares, shares + groups, 0.0);
        for (std::size_t to = 0; to < groups && sum > 0; ++to) {
          matrix[index % groups * groups + to] += yield[index] * shares[to] / sum;
        }
      }
    };
    if (group.has("nu-fission")) {
      add("nu-fission", "chi", false);
    } else {
      add("prompt-nu-fission", "chi-prompt", false);
      add("delayed-nu-fission", "chi-delayed", true);
    }
    return matrix;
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

int legendre_terms(const Hdf5Group& data, const LibrarySet& set) {
  for (const auto& [key, wanted] :
       {std::pair{"representation", "isotropic"}, {"scatter_format", "legendre"}}) {
    if (data.has_attribute(key) && as_keyword(data.text(key)) != wanted) {
      set.reading.source.fail(fmt::format("the {} of {} in {} is {}; write the library with '{}'",
                                          key, quote(set.name), set.file.string(),
                                          quote(data.text(key)), wanted));
    }
  }
  const std::int64_t order = data.integer("order");
  if (order < 0 || order > limits::legendre_order) {
    set.reading.source.fail(fmt::format("{} in {} has Legendre order {}; write it with at most {}",
                                        quote(set.name), set.file.string(), order,
                                        limits::legendre_order));
  }
  return static_cast<int>(order) + 1;
}

NamedMaterial read_set(const LibrarySet& set, const std::string& material_name) {
  const Hdf5Group library = open_library(set.file);
  const std::int64_t groups = library.integer("energy_groups");
  if (groups < 1 || groups > limits::groups) {
    set.reading.source.fail(fmt::format("{} has {} groups; condense it to at most {}",
                                        set.file.string(), groups, limits::groups));
  }
  const Hdf5Group data = library.group(set.name);
  const int terms = legendre_terms(data, set);
  const Datasets sets{at_temperature(data, set), set, static_cast<std::size_t>(groups)};

  Material material{.name = material_name,
                    .total = sets.vector("total"),
                    .absorption = sets.read("absorption", groups, -limits::largest_cross_section),
                    .scatter = sets.bands("scatter_data/scatter_matrix", terms)};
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

  if (sets.group.has("nu-fission") && sets.group.extents("nu-fission").size() == 1) {
    material.nu_fission = sets.vector("nu-fission");
    material.chi = sets.vector("chi");
  } else if (sets.group.has("nu-fission") || sets.group.has("prompt-nu-fission")) {
    split_production(sets.production(), groups, material);
  }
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
