#pragma once

#include <cstdint>

#include "cometune/base/host_device.hpp"

namespace cometune::transport {

/// Random numbers that depend only on a key, a history's number and how many were drawn before, so
/// that a history is the same on whichever thread it runs. Each draw hashes a counter, with the
/// constants of SplitMix64 (Steele, Lea and Flood, 2014).
class RandomStream {
 public:
  /// Two independent numbers, uniform in (0, 1).
  struct Pair {
    double first;
    double second;
  };

  COMETUNE_HOST_DEVICE RandomStream(std::uint64_t key, std::uint64_t history)
      : counter_(scramble(scramble(key) + history * step)) {}

  /// The key of one of the many sets of histories under a key.
  COMETUNE_HOST_DEVICE static std::uint64_t subkey(std::uint64_t key, std::uint64_t set) {
    return scramble(scramble(key + step) ^ scramble(set));
  }

  /// The key whose history n is history n + `skipped` of this one.
  static std::uint64_t skipping(std::uint64_t key, std::uint64_t skipped) {
    return unscramble(scramble(key) + skipped * step);
  }

  COMETUNE_HOST_DEVICE Pair pair() {
    counter_ += step;
    const std::uint64_t bits = scramble(counter_);
    return {to_unit(static_cast<std::uint32_t>(bits >> 32)),
            to_unit(static_cast<std::uint32_t>(bits))};
  }

  COMETUNE_HOST_DEVICE double uniform() { return pair().first; }

 private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;

  COMETUNE_HOST_DEVICE static std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  /// The factors are the inverses of those above, modulo 2⁶⁴.
  static std::uint64_t unscramble(std::uint64_t bits) {
    bits = (bits ^ (bits >> 31) ^ (bits >> 62)) * 0x319642b2d24d8ec3;
    bits = (bits ^ (bits >> 27) ^ (bits >> 54)) * 0x96de1b173f119089;
    return bits ^ (bits >> 30) ^ (bits >> 60);
  }

  COMETUNE_HOST_DEVICE static double to_unit(std::uint32_t bits) { return (bits + 0.5) * 0x1p-32; }

  std::uint64_t counter_;
};

}  // namespace cometune::transport
