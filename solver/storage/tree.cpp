#include "cometune/solver/storage/tree.hpp"

#include <type_traits>

namespace cometune::storage {
namespace {

void write_attribute(const Hdf5Group& group, const std::string& name,
                     const Tree::Attribute& value) {
  if (const auto* number = std::get_if<double>(&value)) {
    group.set_number(name, *number);
  } else if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    group.set_integer(name, *integer);
  } else {
    group.set_text(name, std::get<std::string>(value));
  }
}

void write_array(const Hdf5Group& group, const std::string& name, const Tree::Array& array) {
  const auto write = [&]<class Value>(const std::vector<Value>& values) {
    if constexpr (std::is_same_v<Value, std::string>) {
      group.write_texts(name, values);
    } else {
      group.write(name, values, array.extents);
    }
  };
  std::visit(write, array.values);
}

}  // namespace

void write_tree(const Hdf5Group& group, const Tree& tree) {
  for (const auto& [name, value] : tree.attributes) {
    write_attribute(group, name, value);
  }
  for (const auto& [name, array] : tree.arrays) {
    write_array(group, name, array);
  }
  for (const auto& [name, inner] : tree.groups) {
    write_tree(group.create_group(name), inner);
  }
}

}  // namespace cometune::storage
