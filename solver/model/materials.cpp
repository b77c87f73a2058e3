#include "cometune/solver/model/materials.hpp"

#include <fmt/core.h>

#include "cometune/solver/model/limits.hpp"

namespace cometune::model {
namespace {

constexpr double largest = limits::largest_cross_section;

std::string scatter_key(int order) {
  return order == 0 ? "scatter" : fmt::format("scatter_p{}", order);
}

const std::vector<Entry>& one_per_group(const Entry& list, int groups, const std::string& name) {
  if (list.items().size() != groups) {
    list.fail(fmt::format(
        "{} of material {} has a list of {} where there are {} groups; give one entry a group",
        quote(list.key()), quote(name), list.items().size(), groups));
  }
  return list.items();
}

/// Empty where the material lacks the key.
std::vector<double> read_vector(const Entry& material, const char* key, int groups, double lowest) {
  std::vector<double> values;
  if (const Entry* list = material.find(key)) {
    for (const Entry& item : one_per_group(*list, groups, material.key())) {
      values.push_back(item.number(-largest, largest));
      if (values.back() < lowest) {
        item.fail(fmt::format("'{}' of material {} is negative in group {}; give 0 or more", key,
                              quote(material.key()), values.size()));
      }
    }
  }
  return values;
}

std::vector<double> read_matrix(const Entry& rows, int groups, const std::string& name,
                                double lowest, double highest) {
  std::vector<double> values;
  for (const Entry& row : one_per_group(rows, groups, name)) {
    for (const Entry& item : one_per_group(row, groups, name)) {
      values.push_back(item.number(lowest, highest));
    }
  }
  return values;
}

std::optional<bool> read_fuel(const Entry& material) {
  const Entry* fuel = material.find("fuel");
  return fuel != nullptr ? std::optional(fuel->boolean()) : std::nullopt;
}

NamedMaterial read_material(const Entry& entry) {
  Names keys = {"total", "absorption", "fission", "nu_fission", "chi", "fuel", "multiplicity"};
  for (int order = 0; order <= limits::legendre_order; ++order) {
    keys.push_back(scatter_key(order));
  }
  entry.allow(keys);
  const int groups = static_cast<int>(entry.at("total").items().size());
  if (groups < 1 || groups > limits::groups) {
    entry.at("total").fail(fmt::format("material {} has {} groups; give from 1 to {}",
                                       quote(entry.key()), groups, limits::groups));
  }
  Material material{.name = entry.key(),
                    .total = read_vector(entry, "total", groups, 0),
                    .absorption = read_vector(entry, "absorption", groups, -largest),
                    .fission = read_vector(entry, "fission", groups, 0),
                    .nu_fission = read_vector(entry, "nu_fission", groups, 0),
                    .chi = read_vector(entry, "chi", groups, 0)};
  material.scatter = {read_matrix(entry.at("scatter"), groups, material.name, -largest, largest)};
  for (int order = 1; order <= limits::legendre_order; ++order) {
    if (const Entry* rows = entry.find(scatter_key(order))) {
      if (material.scatter.size() != order) {
        rows->fail(fmt::format("'{}' comes without '{}'; give every order up to the highest",
                               scatter_key(order), scatter_key(order - 1)));
      }
      material.scatter.push_back(read_matrix(*rows, groups, material.name, -largest, largest));
    }
  }
  const std::vector<double> collisions = material.scatter[0];
  if (const Entry* rows = entry.find("multiplicity")) {
    const std::vector<double> multiplicity = read_matrix(*rows, groups, material.name, 0, 100);
    for (std::vector<double>& matrix : material.scatter) {
      for (std::size_t index = 0; index < matrix.size(); ++index) {
        matrix[index] *= multiplicity[index];
      }
    }
  }
  return finish_material(std::move(material), collisions, read_fuel(entry), entry);
}

/// The file that an entry names, relative to the file it stands in.
std::filesystem::path named_file(const Entry& entry) {
  std::filesystem::path file = std::filesystem::path(*entry.file).parent_path() / entry.text();
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) {
    entry.fail(fmt::format("there is no file '{}'; give a path relative to this file's folder",
                           file.string()));
  }
  return file;
}

}  // namespace

Materials::Materials(const Entry& problem) {
  const Entry& given = problem.at("materials");
  const Entry table = given.kind == Entry::Kind::text ? read_yaml(named_file(given)) : given;
  for (const Entry& entry : table.members()) {
    NamedMaterial named = read_material(entry);
    if (groups_ != 0 && named.material.groups() != groups_) {
      entry.fail(fmt::format(
          "material {} has {} groups, but those before it have {}; give all the same groups",
          quote(entry.key()), named.material.groups(), groups_));
    }
    groups_ = named.material.groups();
    materials_.emplace(entry.key(), std::move(named));
  }
}

Names Materials::names() const {
  Names names;
  for (const auto& [name, material] : materials_) {
    names.push_back(name);
  }
  return names;
}

}  // namespace cometune::model
