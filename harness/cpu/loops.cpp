#include "cometune/harness/cpu/loops.hpp"

#include "cometune/base/instruction_sets.hpp"

namespace cometune::harness::cpu {
namespace {

/// Twelve independent chains hide the latency of two multiply-add units, and fit in 16 registers.
template <class Number, int bytes>
[[gnu::always_inline]] inline double burn_as(int steps) {
  using Vector [[gnu::vector_size(bytes)]] = Number;
  constexpr int chain_count = 12;
  volatile Number opaque = 0.7;
  const Vector factor = Vector{} + opaque;
  Vector chains[chain_count];
  for (int chain = 0; chain < chain_count; ++chain) {
    chains[chain] = factor * static_cast<Number>(chain);
  }
  for (int step = 0; step < steps; ++step) {
#pragma GCC unroll 12
    for (Vector& chain : chains) {
      chain = chain * factor + factor;
    }
  }
  Vector sum{};
  for (const Vector& chain : chains) {
    sum += chain;
  }
  for (std::size_t lane = 0; lane < bytes / sizeof(Number); ++lane) {
    opaque = sum[lane];
  }
  return 2.0 * steps * chain_count * bytes / sizeof(Number);
}

#ifdef __x86_64__
[[gnu::target("avx512f")]] double burn_avx512(bool wide, int steps) {
  return wide ? burn_as<double, 64>(steps) : burn_as<float, 64>(steps);
}

[[gnu::target("avx2,fma")]] double burn_avx2(bool wide, int steps) {
  return wide ? burn_as<double, 32>(steps) : burn_as<float, 32>(steps);
}
#endif

}  // namespace

COMETUNE_FOR_EACH_INSTRUCTION_SET
std::uint64_t read_memory(const std::uint64_t* words, std::size_t count) {
  // Several streams at once keep more of the processor's prefetchers at work.
  const std::size_t quarter = count / 4;
  std::uint64_t digest = 0;
  for (std::size_t index = 0; index < quarter; ++index) {
    digest ^= words[index] ^ words[index + quarter] ^ words[index + 2 * quarter] ^
              words[index + 3 * quarter];
  }
  return digest;
}

double burn_flops(kernels::Precision precision, int steps) {
  const bool wide = precision == kernels::Precision::float64;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) {
    return burn_avx512(wide, steps);
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return burn_avx2(wide, steps);
  }
#endif
  return wide ? burn_as<double, 16>(steps) : burn_as<float, 16>(steps);
}

[[gnu::aligned(64)]] void run_yardstick() {
  for (int step = 0; step < 4096; ++step) {
    asm volatile(".rept 256\n nop\n .endr");
  }
}

}  // namespace cometune::harness::cpu
