#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "cometune/solver/storage/hdf5.hpp"

namespace cometune::storage {

/// What an HDF5 group would hold, in memory. A caller can use its arrays where they lie.
struct Tree {
  using Attribute = std::variant<double, std::int64_t, std::string>;

  struct Array {
    std::variant<std::vector<double>, std::vector<std::int32_t>, std::vector<std::int64_t>,
                 std::vector<std::string>>
        values;
    Extents extents;
  };

  /// Without extents it has one dimension.
  template <class Value>
  void put(const std::string& name, std::vector<Value> values, Extents extents = {}) {
    if (extents.empty()) {
      extents = {values.size()};
    }
    arrays[name] = {std::move(values), std::move(extents)};
  }

  std::map<std::string, Attribute> attributes;
  std::map<std::string, Array> arrays;
  std::map<std::string, Tree> groups;
};

void write_tree(const Hdf5Group& group, const Tree& tree);

}  // namespace cometune::storage
