#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "cometune/harness/measurement.hpp"
#include "cometune/kernels/error.hpp"
#include "cometune/tuning/profiles/configuration.hpp"

/// Turns values into the bodies of messages and back. Both ends are the same build, so plain data
/// travel as their bytes. The structured bindings stop compiling when a type gains a member.
namespace cometune::tuning::wire {

class Writer {
 public:
  void bytes(const void* data, std::size_t size) {
    body.append(static_cast<const char*>(data), size);
  }
  std::string body;
};

class Reader {
 public:
  explicit Reader(std::string_view body) : rest_(body) {}
  void bytes(void* data, std::size_t size) {
    COMETUNE_ASSERT(size <= rest_.size());
    rest_.remove_prefix(rest_.copy(static_cast<char*>(data), size));
  }

 private:
  std::string_view rest_;
};

/// Writes or reads each value. A Writer leaves them as they are.
template <class Archive, class Value, class... Others>
void carry(Archive& archive, Value& value, Others&... others) {
  constexpr bool reading = std::is_same_v<Archive, Reader>;
  if constexpr (std::is_trivially_copyable_v<Value>) {
    archive.bytes(&value, sizeof value);
  } else if constexpr (requires { value.resize(0); }) {
    std::size_t size = value.size();
    carry(archive, size);
    value.resize(size);
    if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
      archive.bytes(value.data(), size * sizeof(typename Value::value_type));
    } else {
      for (auto& item : value) {
        carry(archive, item);
      }
    }
  } else if constexpr (requires { value.has_value(); }) {
    bool present = value.has_value();
    carry(archive, present);
    if (present) {
      carry(archive, reading ? value.emplace() : *value);
    }
  } else if constexpr (std::is_same_v<Value, kernels::Pattern>) {
    auto& [rows, columns, row_starts, column_indices, weights] = value;
    carry(archive, rows, columns, row_starts, column_indices, weights);
  } else if constexpr (std::is_same_v<Value, kernels::SparseMap>) {
    auto& [input_size, output_size, patterns, transfers] = value;
    carry(archive, input_size, output_size, patterns, transfers);
  } else if constexpr (std::is_same_v<Value, kernels::Workload>) {
    auto& [name, matrices, products, size, x_size, y_size, before, after, per_update] = value;
    carry(archive, name, matrices, products, size, x_size, y_size, before, after, per_update);
  } else if constexpr (std::is_same_v<Value, harness::Measurement>) {
    auto& [outcome, message, deviation, samples, update, joules, bytes, readings, planning,
           verifying, contention] = value;
    carry(archive, outcome, message, deviation, samples, update, joules, bytes, readings, planning,
          verifying, contention);
  } else {
    // A configuration's values travel as text, which `candidate_of` reads just as well.
    auto& [kernel, version, settings] = static_cast<profiles::Configuration&>(value);
    std::vector<std::string> words;
    for (const auto& [name, setting] : settings) {
      words.insert(words.end(), {name, profiles::to_text(setting)});
    }
    carry(archive, kernel, version, words);
    for (std::size_t index = 0; reading && index < words.size(); index += 2) {
      settings[words[index]] = words[index + 1];
    }
  }
  if constexpr (sizeof...(others) > 0) {
    carry(archive, others...);
  }
}

template <class... Values>
std::string pack(Values... values) {
  Writer writer;
  carry(writer, values...);
  return std::move(writer.body);
}

template <class... Values>
void unpack(std::string_view body, Values&... values) {
  Reader reader(body);
  carry(reader, values...);
}

}  // namespace cometune::tuning::wire
