#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "cometune/base/error.hpp"

namespace cometune {

// Turns values into bytes for another process of the same build, and back. Plain data travel as
// they are, containers and optionals item by item, and a struct by the references that its
// `fields(value)` ties together.

template <class Value>
void append(std::string& message, const Value& value) {
  if constexpr (std::is_trivially_copyable_v<Value>) {
    message.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (requires { value.has_value(); }) {
    append(message, value.has_value());
    if (value) {
      append(message, *value);
    }
  } else if constexpr (requires { value.size(); }) {
    append(message, value.size());
    for (const auto& item : value) {
      append(message, item);
    }
  } else {
    std::apply([&](const auto&... field) { (append(message, field), ...); }, Value::fields(value));
  }
}

template <class Value>
void take(std::string_view& message, Value& value) {
  if constexpr (std::is_trivially_copyable_v<Value>) {
    COMETUNE_ASSERT(sizeof value <= message.size());
    message.remove_prefix(message.copy(reinterpret_cast<char*>(&value), sizeof value));
  } else if constexpr (requires { value.has_value(); }) {
    bool is_present = false;
    take(message, is_present);
    if (is_present) {
      take(message, value.emplace());
    }
  } else if constexpr (requires { value.size(); }) {
    std::size_t size = 0;
    take(message, size);
    value.resize(size);
    for (auto& item : value) {
      take(message, item);
    }
  } else {
    std::apply([&](auto&... field) { (take(message, field), ...); }, Value::fields(value));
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

}  // namespace cometune
