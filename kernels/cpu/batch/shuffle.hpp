#pragma once

/// A register of these lanes, which count through `left` and then `right`. GCC 11 has only the
/// builtin that Clang lacks.
#if __has_builtin(__builtin_shufflevector)
#define COMETUNE_SHUFFLE(left, right, ...) __builtin_shufflevector(left, right, __VA_ARGS__)
#else
#define COMETUNE_SHUFFLE(left, right, ...) \
  __builtin_shuffle(left, right, decltype((left) < (right)){__VA_ARGS__})
#endif
