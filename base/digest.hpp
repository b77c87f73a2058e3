#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace cometune {

/// A 128-bit FNV-1a hash that names stored things by what they depend on. It is the same on every
/// little-endian machine, and no defence against an adversary.
class Digest {
 public:
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Digest& add(Number number) {
    // One width for all integers and one zero, so that equal values hash alike.
    using Wide = std::conditional_t<std::is_integral_v<Number>, std::int64_t, double>;
    const Wide wide = number == 0 ? Wide{0} : static_cast<Wide>(number);
    return add_bytes(&wide, sizeof wide);
  }

  Digest& add(std::string_view text) {
    add(text.size());
    return add_bytes(text.data(), text.size());
  }

  template <class Item>
  Digest& add(const std::vector<Item>& items) {
    add(items.size());
    for (const Item& item : items) {
      add(item);
    }
    return *this;
  }

  /// Takes a word at each step and not a byte, which is eight times as fast for a whole file.
  Digest& add_words(std::span<const std::uint64_t> words);

  /// The hash as 32 hexadecimal digits.
  std::string hex() const;

  /// The hash folded to 64 bits.
  std::uint64_t number() const;

 private:
  Digest& add_bytes(const void* bytes, std::size_t count);
  template <class Unit>
  Digest& add_units(std::span<const Unit> units);

  std::uint64_t high_ = 0x6c62272e07bb0142;
  std::uint64_t low_ = 0x62b821756295c58d;
};

}  // namespace cometune
