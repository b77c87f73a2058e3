#pragma once

#include <cstdint>
#include <cstring>

#include "cometune/base/host_device.hpp"

// FP16 and BF16 by their bits, for code that every compiler takes.

namespace cometune::kernels {

COMETUNE_HOST_DEVICE inline float float_with_bits(std::uint32_t bits) {
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

COMETUNE_HOST_DEVICE inline std::uint32_t bits_of(float value) {
  std::uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

struct Bf16 {
  std::uint16_t bits;

  /// Rounds towards zero.
  COMETUNE_HOST_DEVICE static Bf16 truncating(float value) {
    return {static_cast<std::uint16_t>(bits_of(value) >> 16)};
  }
  COMETUNE_HOST_DEVICE explicit operator float() const {
    return float_with_bits(std::uint32_t{bits} << 16);
  }
};

/// Shifted into a float's places, the bits stand for 2⁻¹¹² times the number.
struct Fp16 {
  std::uint16_t bits;

  /// Rounds towards zero. The value must be within FP16's range.
  COMETUNE_HOST_DEVICE static Fp16 truncating(float value) {
    const std::uint32_t scaled = bits_of(value * 0x1p-112F);
    return {static_cast<std::uint16_t>((scaled >> 16 & 0x8000U) | (scaled >> 13 & 0x7fffU))};
  }
  COMETUNE_HOST_DEVICE explicit operator float() const {
    const std::uint32_t shifted = (bits & 0x8000U) << 16 | (bits & 0x7fffU) << 13;
    const bool is_finite = (bits & 0x7c00U) != 0x7c00U;
    return float_with_bits(is_finite ? shifted : shifted | 0x7f800000U) * 0x1p112F;
  }
};

}  // namespace cometune::kernels
