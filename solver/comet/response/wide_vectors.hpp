#pragma once

#include <new>
#include <vector>

/// Compiles a function also for AVX2 with FMA; the loader picks what the processor can run.
#if defined(__x86_64__) && __GNUC__ == 11
// It cannot yet pick by the levels of x86-64.
#define COMETUNE_WIDE_VECTORS __attribute__((target_clones("fma", "default")))
#elif defined(__x86_64__)
#define COMETUNE_WIDE_VECTORS __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define COMETUNE_WIDE_VECTORS
#endif

/// The same, with all that the function calls compiled into it. Clang cannot combine the two.
#ifdef __clang__
#define COMETUNE_WIDE_THROUGHOUT __attribute__((flatten))
#else
#define COMETUNE_WIDE_THROUGHOUT COMETUNE_WIDE_VECTORS __attribute__((flatten))
#endif

namespace cometune::response {

/// A wide load or store that straddles two cache lines costs two.
template <class Number>
struct LineAllocator {
  using value_type = Number;  // NOLINT(readability-identifier-naming): the standard's name
  static constexpr std::align_val_t line{64};

  Number* allocate(std::size_t count) {
    return static_cast<Number*>(::operator new(count * sizeof(Number), line));
  }
  void deallocate(Number* numbers, std::size_t /*count*/) { ::operator delete(numbers, line); }
  bool operator==(const LineAllocator&) const = default;
};

using AlignedNumbers = std::vector<double, LineAllocator<double>>;

}  // namespace cometune::response
