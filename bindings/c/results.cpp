#include "cometune/bindings/c/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <type_traits>

#include "cometune/bindings/c/status.hpp"

using namespace cometune;
using namespace cometune::bindings;

template <class Value>
void cometune_results::add(std::string name, const Value* values, const storage::Extents& extents) {
  cometune_array array{.name = names_.emplace_back(std::move(name)).c_str(),
                       .data = values,
                       .size = 1,
                       .extents = {1, 1, 1}};
  COMETUNE_ASSERT(extents.size() <= std::size(array.extents));
  for (const auto extent : extents) {
    array.extents[array.rank++] = static_cast<std::int64_t>(extent);
    array.size *= static_cast<std::int64_t>(extent);
  }
  if constexpr (std::is_same_v<Value, std::string>) {
    std::vector<const char*>& texts = texts_.emplace_back(array.size);
    std::transform(values, values + array.size, texts.begin(),
                   [](const std::string& text) { return text.c_str(); });
    array.data = static_cast<const void*>(texts.data());
    array.type = COMETUNE_TEXT;
  } else if constexpr (std::is_same_v<Value, double>) {
    array.type = COMETUNE_DOUBLE;
  } else {
    array.type = std::is_same_v<Value, std::int32_t> ? COMETUNE_INT32 : COMETUNE_INT64;
  }
  arrays_.push_back(array);
}

void cometune_results::add_group(const std::string& prefix, const storage::Tree& group) {
  for (const auto& entry : group.attributes) {
    std::visit([&](const auto& value) { add(prefix + entry.first, &value, {}); }, entry.second);
  }
  for (const auto& entry : group.arrays) {
    const storage::Tree::Array& array = entry.second;
    std::visit([&](const auto& values) { add(prefix + entry.first, values.data(), array.extents); },
               array.values);
  }
  for (const auto& [name, inner] : group.groups) {
    add_group(prefix + name + "/", inner);
  }
}

cometune_results::cometune_results(const results::Results& results) : tree_(tree_of(results)) {
  tree_.attributes["k_bound"] = results.k_bound.value_or(std::nan(""));
  tree_.attributes["pin_bound"] = results.pin_bound.value_or(std::nan(""));
  add_group("", tree_);
  std::ranges::sort(arrays_, {},
                    [](const cometune_array& array) { return std::string_view(array.name); });
}

const cometune_array& cometune_results::find(const std::string& name) const {
  const auto found = std::ranges::find(arrays_, name, &cometune_array::name);
  if (found == arrays_.end()) {
    throw InputError(
        fmt::format("these results have no '{}'; they have {}", name, fmt::join(names_, ", ")));
  }
  return *found;
}

void cometune_results_destroy(cometune_results* results) {
  delete results;
}

cometune_status cometune_results_list(const cometune_results* results,
                                      const cometune_array** arrays, int64_t* count) {
  return guarded([&] {
    *required(arrays, "arrays") = required(results, "results")->arrays().data();
    *required(count, "count") = std::ssize(results->arrays());
  });
}

cometune_status cometune_results_array(const cometune_results* results, const char* name,
                                       cometune_array* array) {
  return guarded([&] {
    *required(array, "array") = required(results, "results")->find(required(name, "name"));
  });
}

cometune_status cometune_results_number(const cometune_results* results, const char* name,
                                        double* number) {
  return guarded([&] {
    const cometune_array& array = required(results, "results")->find(required(name, "name"));
    if (array.rank > 0 || array.type == COMETUNE_TEXT) {
      throw InputError(fmt::format("'{}' is not one number; ask for it as an array", name));
    }
    *required(number, "number") =
        array.type == COMETUNE_DOUBLE
            ? *static_cast<const double*>(array.data)
            : static_cast<double>(*static_cast<const std::int64_t*>(array.data));
  });
}
