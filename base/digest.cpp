#include "cometune/base/digest.hpp"

#include <fmt/format.h>

namespace cometune {

template <class Unit>
Digest& Digest::add_units(std::span<const Unit> units) {
  constexpr __uint128_t prime = (__uint128_t{1} << 88) + 0x13b;
  __uint128_t state = (__uint128_t{high_} << 64) | low_;
  for (const Unit unit : units) {
    state ^= unit;
    state *= prime;
  }
  high_ = static_cast<std::uint64_t>(state >> 64);
  low_ = static_cast<std::uint64_t>(state);
  return *this;
}

Digest& Digest::add_bytes(const void* bytes, std::size_t count) {
  return add_units(std::span(static_cast<const unsigned char*>(bytes), count));
}

Digest& Digest::add_words(std::span<const std::uint64_t> words) {
  return add_units(words);
}

std::string Digest::hex() const {
  return fmt::format("{:016x}{:016x}", high_, low_);
}

std::uint64_t Digest::number() const {
  return high_ ^ low_;
}

}  // namespace cometune
