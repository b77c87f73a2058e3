#pragma once

/// Compiles a function once for each width of vectors. The loader picks the widest that runs.
#if defined(__x86_64__) && __GNUC__ == 11
// It cannot yet pick by the levels of x86-64.
#define COMETUNE_FOR_EACH_INSTRUCTION_SET [[gnu::target_clones("avx512f", "fma", "default")]]
#elif defined(__x86_64__)
#define COMETUNE_FOR_EACH_INSTRUCTION_SET \
  [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define COMETUNE_FOR_EACH_INSTRUCTION_SET
#endif
