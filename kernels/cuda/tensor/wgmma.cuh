#pragma once

#include <cstdint>

/// Hopper's warpgroup matrix instruction, for FP16 operands in shared memory and FP32 sums.
namespace cometune::kernels::cuda::tensor {

/// An operand in shared memory, without swizzle, as wgmma wants it described.
struct Descriptor {
  std::uint32_t address;
  std::uint32_t core_distance;   ///< between the two cores of a step, in bytes
  std::uint32_t strip_distance;  ///< between one 8 lines and the next

  /// For the operand that lies `offset` bytes further on. The fields count 16 bytes.
  __device__ std::uint64_t at(std::uint32_t offset) const {
    const std::uint32_t low = (address >> 4) + (core_distance >> 4 << 16) + (offset >> 4);
    return low | static_cast<std::uint64_t>(strip_distance >> 4) << 32;
  }
};

/// Keeps the compiler from moving its own uses of the sums across this point.
template <int Count>
__device__ inline void pin(float (&sums)[Count]) {
#pragma unroll
  for (float& sum : sums) {
    asm volatile("" : "+f"(sum)::"memory");
  }
}

template <int Count>
__device__ inline void begin_products(float (&sums)[Count]) {
  pin(sums);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void commit_products() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int Count>
__device__ inline void wait_for_products(float (&sums)[Count]) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
  pin(sums);
}

// The instruction names each of its registers, and inline assembly takes only literal text, so
// every width is spelt out: each list is the one before and eight registers more.
// clang-format off
#define COMETUNE_EIGHT(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), \
    "+f"(sums[(i) + 3]), "+f"(sums[(i) + 4]), "+f"(sums[(i) + 5]), \
    "+f"(sums[(i) + 6]), "+f"(sums[(i) + 7])
#define COMETUNE_NAMES_16 "%0, %1, %2, %3, %4, %5, %6, %7"
#define COMETUNE_NAMES_32 COMETUNE_NAMES_16 ", %8, %9, %10, %11, %12, %13, %14, %15"
#define COMETUNE_NAMES_48 COMETUNE_NAMES_32 ", %16, %17, %18, %19, %20, %21, %22, %23"
#define COMETUNE_NAMES_64 COMETUNE_NAMES_48 ", %24, %25, %26, %27, %28, %29, %30, %31"
#define COMETUNE_NAMES_80 COMETUNE_NAMES_64 ", %32, %33, %34, %35, %36, %37, %38, %39"
#define COMETUNE_NAMES_96 COMETUNE_NAMES_80 ", %40, %41, %42, %43, %44, %45, %46, %47"
#define COMETUNE_NAMES_112 COMETUNE_NAMES_96 ", %48, %49, %50, %51, %52, %53, %54, %55"
#define COMETUNE_NAMES_128 COMETUNE_NAMES_112 ", %56, %57, %58, %59, %60, %61, %62, %63"
#define COMETUNE_NAMES_144 COMETUNE_NAMES_128 ", %64, %65, %66, %67, %68, %69, %70, %71"
#define COMETUNE_NAMES_160 COMETUNE_NAMES_144 ", %72, %73, %74, %75, %76, %77, %78, %79"
#define COMETUNE_NAMES_176 COMETUNE_NAMES_160 ", %80, %81, %82, %83, %84, %85, %86, %87"
#define COMETUNE_NAMES_192 COMETUNE_NAMES_176 ", %88, %89, %90, %91, %92, %93, %94, %95"
#define COMETUNE_SUMS_16 COMETUNE_EIGHT(0)
#define COMETUNE_SUMS_32 COMETUNE_SUMS_16, COMETUNE_EIGHT(8)
#define COMETUNE_SUMS_48 COMETUNE_SUMS_32, COMETUNE_EIGHT(16)
#define COMETUNE_SUMS_64 COMETUNE_SUMS_48, COMETUNE_EIGHT(24)
#define COMETUNE_SUMS_80 COMETUNE_SUMS_64, COMETUNE_EIGHT(32)
#define COMETUNE_SUMS_96 COMETUNE_SUMS_80, COMETUNE_EIGHT(40)
#define COMETUNE_SUMS_112 COMETUNE_SUMS_96, COMETUNE_EIGHT(48)
#define COMETUNE_SUMS_128 COMETUNE_SUMS_112, COMETUNE_EIGHT(56)
#define COMETUNE_SUMS_144 COMETUNE_SUMS_128, COMETUNE_EIGHT(64)
#define COMETUNE_SUMS_160 COMETUNE_SUMS_144, COMETUNE_EIGHT(72)
#define COMETUNE_SUMS_176 COMETUNE_SUMS_160, COMETUNE_EIGHT(80)
#define COMETUNE_SUMS_192 COMETUNE_SUMS_176, COMETUNE_EIGHT(88)

/// Starts sums ← a · bᵀ, plus the old sums if `add`; a has 64 lines, b `width`, both 16 columns.
#define COMETUNE_DEFINE_PRODUCT(width, a_name, b_name, add_name)                               \
  __device__ inline void start_product(float (&sums)[(width) / 2], std::uint64_t a,            \
                                       std::uint64_t b, int add) {                             \
    asm volatile("{ .reg .pred add;\n"                                                         \
                 "  setp.ne.b32 add, " add_name ", 0;\n"                                       \
                 "  wgmma.mma_async.sync.aligned.m64n" #width "k16.f32.f16.f16 "               \
                 "{" COMETUNE_NAMES_##width "}, " a_name ", " b_name ", add, 1, 1, 0, 0; }"    \
                 : COMETUNE_SUMS_##width                                                       \
                 : "l"(a), "l"(b), "r"(add));                                                  \
  }
COMETUNE_DEFINE_PRODUCT(16, "%8", "%9", "%10")
COMETUNE_DEFINE_PRODUCT(32, "%16", "%17", "%18")
COMETUNE_DEFINE_PRODUCT(48, "%24", "%25", "%26")
COMETUNE_DEFINE_PRODUCT(64, "%32", "%33", "%34")
COMETUNE_DEFINE_PRODUCT(80, "%40", "%41", "%42")
COMETUNE_DEFINE_PRODUCT(96, "%48", "%49", "%50")
COMETUNE_DEFINE_PRODUCT(112, "%56", "%57", "%58")
COMETUNE_DEFINE_PRODUCT(128, "%64", "%65", "%66")
COMETUNE_DEFINE_PRODUCT(144, "%72", "%73", "%74")
COMETUNE_DEFINE_PRODUCT(160, "%80", "%81", "%82")
COMETUNE_DEFINE_PRODUCT(176, "%88", "%89", "%90")
COMETUNE_DEFINE_PRODUCT(192, "%96", "%97", "%98")
// clang-format on

}  // namespace cometune::kernels::cuda::tensor
