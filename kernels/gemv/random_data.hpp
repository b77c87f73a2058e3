#pragma once

#include <cstdint>

#include "cometune/base/host_device.hpp"

namespace cometune::kernels {

/// The three kinds of data on which a plan must meet its accuracy class.
enum class DataKind { positive, mixed_signs, scaled };

/// How the numbers of one buffer are drawn.
struct Recipe {
  std::uint32_t key = 0;
  bool mixed_signs = false;
  bool spread = false;  ///< over 6 decades within each patch
};

/// A column-major part of a buffer whose numbers share one scale.
struct Patch {
  std::int64_t offset = 0;
  std::int64_t leading_dimension = 0;
  std::int32_t rows = 0;
  std::int32_t columns = 0;
  double scale = 1;
};

/// Scrambles 32 bits one to one, with the constants of MurmurHash3's finaliser.
COMETUNE_HOST_DEVICE inline std::uint32_t scramble(std::uint32_t bits) {
  bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
  return bits ^ (bits >> 16);
}

/// The number at one position of a buffer: in (0, 1] or [−1, 1] before its spread, and never zero.
/// It depends on nothing else, so any device and any thread count make the same data.
template <class Number>
COMETUNE_HOST_DEVICE inline Number draw(Recipe recipe, std::int64_t position) {
  const auto low = static_cast<std::uint32_t>(position);
  const auto high = static_cast<std::uint32_t>(position >> 32);
  const std::uint32_t bits = scramble(low * 0x9e3779b1U + high * 0x7f4a7c15U + recipe.key);
  const std::uint32_t more_bits = scramble(bits + 0x9e3779b9U);
  const auto whole = static_cast<std::int32_t>((recipe.mixed_signs ? bits : bits >> 1) | 1U);
  auto number = static_cast<Number>(whole);
  if constexpr (sizeof(Number) == sizeof(double)) {
    number += static_cast<Number>(static_cast<std::int32_t>(more_bits >> 1)) * 0x1p-31;
  }
  // 21 powers of two span 6 decades; 2^10 is the middle one.
  const std::uint32_t exponent = recipe.spread ? ((more_bits & 0xffffU) * 21U) >> 16 : 10U;
  return number * static_cast<Number>(static_cast<std::int32_t>(1U << exponent)) * Number(0x1p-41);
}

}  // namespace cometune::kernels
