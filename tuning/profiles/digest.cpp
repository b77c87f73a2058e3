#include "cometune/tuning/profiles/digest.hpp"

#include <fmt/core.h>

namespace cometune::profiles {

Digest& Digest::add_bytes(const void* bytes, std::size_t count) {
  constexpr __uint128_t prime = (__uint128_t{1} << 88) + 0x13b;
  __uint128_t state = (__uint128_t{high_} << 64) | low_;
  for (std::size_t index = 0; index < count; ++index) {
    state ^= static_cast<const unsigned char*>(bytes)[index];
    state *= prime;
  }
  high_ = static_cast<std::uint64_t>(state >> 64);
  low_ = static_cast<std::uint64_t>(state);
  return *this;
}

std::string Digest::hex() const {
  return fmt::format("{:016x}{:016x}", high_, low_);
}

std::uint64_t Digest::number() const {
  return high_ ^ low_;
}

}  // namespace cometune::profiles
