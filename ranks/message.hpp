#pragma once

#include <string>
#include <string_view>
#include <type_traits>

// Turns plain data, and strings and vectors of such, into text that a team can gather, and back.

namespace cometune::ranks {

template <class Value>
void append(std::string& message, const Value& value) {
  if constexpr (std::is_trivially_copyable_v<Value>) {
    message.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else {
    append(message, value.size());
    for (const auto& item : value) {
      append(message, item);
    }
  }
}

template <class Value>
void take(std::string_view& message, Value& value) {
  if constexpr (std::is_trivially_copyable_v<Value>) {
    message.remove_prefix(message.copy(reinterpret_cast<char*>(&value), sizeof value));
  } else {
    std::size_t size = 0;
    take(message, size);
    value.resize(size);
    for (auto& item : value) {
      take(message, item);
    }
  }
}

template <class... Values>
std::string pack(const Values&... values) {
  std::string message;
  (append(message, values), ...);
  return message;
}

template <class... Values>
void unpack(std::string_view message, Values&... values) {
  (take(message, values), ...);
}

}  // namespace cometune::ranks
