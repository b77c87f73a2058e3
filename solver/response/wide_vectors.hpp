#pragma once

/// Compiles a function also for AVX2 with FMA; the loader picks what the processor can run.
#ifdef __x86_64__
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
