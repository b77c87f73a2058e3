#pragma once

#include <cstdint>
#include <type_traits>

#include "cometune/kernels/cuda/batch/launches.hpp"
#include "cometune/kernels/short_numbers.hpp"

// Arithmetic and loads for every kind of number. An `Entry` is a matrix's, and a `Number` is a
// vector's or a sum's.

namespace cometune::kernels::cuda::batch {

template <typename Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real real;
  Real imaginary;
};

template <typename Entry>
using NumberOf = std::conditional_t<sizeof(Entry) == 2, float, Entry>;

template <typename Number>
using RealOf =
    std::conditional_t<std::is_same_v<Number, float> || std::is_same_v<Number, Complex<float>>,
                       float, double>;

/// Calls `function` with a value of the type of the launch's entries.
template <typename Function>
void with_entry_type(const Launch& launch, Function function) {
  const bool is_fp64 = launch.precision == Precision::float64;
  switch (launch.numbers) {
    case Numbers::real:
      return is_fp64 ? function(double{}) : function(float{});
    case Numbers::complex:
      return is_fp64 ? function(Complex<double>{}) : function(Complex<float>{});
    case Numbers::fp16:
      return function(Fp16{});
    case Numbers::bf16:
      return function(Bf16{});
  }
}

template <typename Entry>
__device__ NumberOf<Entry> widen(Entry entry) {
  return static_cast<NumberOf<Entry>>(entry);
}

__device__ inline float widen(Fp16 entry) {
  float wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(entry.bits));
  return wide;
}

template <typename Real>
__device__ Complex<Real> operator+(Complex<Real> left, Complex<Real> right) {
  return {left.real + right.real, left.imaginary + right.imaginary};
}

template <typename Real>
__device__ Complex<Real> operator*(Real factor, Complex<Real> number) {
  return {factor * number.real, factor * number.imaginary};
}

template <typename Real>
__device__ void add_product(Real entry, Real input, Real& sum) {
  sum = fma(entry, input, sum);
}

template <typename Real>
__device__ void add_product(Complex<Real> entry, Complex<Real> input, Complex<Real>& sum) {
  add_product(entry.real, input.real, sum.real);
  add_product(-entry.imaginary, input.imaginary, sum.real);
  add_product(entry.real, input.imaginary, sum.imaginary);
  add_product(entry.imaginary, input.real, sum.imaginary);
}

/// The number that the lane `distance` away holds.
template <typename Real>
__device__ Real exchanged(Real number, int distance) {
  return __shfl_xor_sync(~0U, number, distance);
}

template <typename Real>
__device__ Complex<Real> exchanged(Complex<Real> number, int distance) {
  return {exchanged(number.real, distance), exchanged(number.imaginary, distance)};
}

template <int Bytes>
using Word = std::conditional_t<
    Bytes >= 16, uint4,
    std::conditional_t<Bytes == 8, uint2,
                       std::conditional_t<Bytes == 4, unsigned, unsigned short>>>;

/// Neighbours in memory, which the widest loads can take.
template <typename Item, int Size>
struct alignas(Word<Size * sizeof(Item)>) Run {
  Item at[Size];
};

/// Reads global memory that the kernel does not write, or gives zeros and reads nothing.
template <int Size, typename Item>
__device__ Run<Item, Size> load_if(bool is_present, const Item* from) {
  using Loaded = Word<Size * sizeof(Item)>;
  constexpr int count = Size * sizeof(Item) / sizeof(Loaded);
  Run<Loaded, count> words{};
  if (is_present) {
#pragma unroll
    for (int index = 0; index < count; ++index) {
      words.at[index] = __ldg(reinterpret_cast<const Loaded*>(from) + index);
    }
  }
  return __builtin_bit_cast(Run<Item, Size>, words);
}

/// The same for what is read only once. A pack then leaves the L1 cache to what is read again.
template <int Size, typename Item>
__device__ Run<Item, Size> load_once_if(bool is_present, const Item* from) {
  if constexpr (Size * sizeof(Item) == pack_bytes) {
    uint4 words{};
    if (is_present) {
      asm volatile("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                   : "l"(from));
    }
    return __builtin_bit_cast(Run<Item, Size>, words);
  } else {
    return load_if<Size>(is_present, from);
  }
}

}  // namespace cometune::kernels::cuda::batch
