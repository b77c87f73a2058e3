#pragma once

#include <functional>
#include <type_traits>
#include <vector>

namespace cometune::results {

/// One number from each item.
template <class Items, class Pick>
auto column(const Items& items, Pick pick) {
  using Item = typename Items::value_type;
  std::vector<std::remove_cvref_t<std::invoke_result_t<Pick, const Item&>>> values;
  values.reserve(items.size());
  for (const Item& item : items) {
    values.push_back(std::invoke(pick, item));
  }
  return values;
}

}  // namespace cometune::results
