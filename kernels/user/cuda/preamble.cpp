// What a user's source finds declared. It needs none of CUDA's headers, which a wheel lacks.
#include <fmt/format.h>

#include "cometune/kernels/user/cuda/compiler.hpp"

namespace cometune::kernels::user {
namespace {

/// In the order of `Numbers`.
constexpr std::array number_types{
    R"(
using Number = Real;
using Entry = Real;
)",
    R"(
using Number = Real;
struct Entry {
  unsigned short bits;
  __device__ operator float() const {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }
};
)",
    R"(
using Number = Real;
struct Entry {
  unsigned short bits;
  __device__ operator float() const { return __uint_as_float(unsigned(bits) << 16); }
};
)",
    R"(
struct alignas(2 * sizeof(Real)) Number {
  Real real, imag;
  Number() = default;
  __device__ Number(Real re, Real im = 0) : real(re), imag(im) {}
  __device__ Number& operator+=(Number b) { return *this = {real + b.real, imag + b.imag}; }
  friend __device__ Number operator+(Number a, Number b) { return a += b; }
  friend __device__ Number operator*(Real a, Number b) { return {a * b.real, a * b.imag}; }
  friend __device__ Number operator*(Number a, Number b) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  }
};
using Entry = Number;
)"};

constexpr const char* batch_type = R"(
struct Batch {
  const Entry* a;
  const Number* x;
  Number* y;
  long long count, vectors, step;
  Real alpha, beta;
};
)";

std::string definition(std::string_view name, std::int64_t value) {
  return value < 0 ? fmt::format("#define {} ({})\n", name, value)
                   : fmt::format("#define {} {}\n", name, value);
}

}  // namespace

std::string preamble_for(const Description& description, Numbers numbers,
                         std::span<const std::int64_t> values) {
  std::string text;
  for (std::size_t index = 0; index < compiled_sizes; ++index) {
    text += definition(size_names[index], values[index]);
  }
  text += "#if REAL_BYTES == 8\nusing Real = double;\n#else\nusing Real = float;\n#endif\n";
  text += number_types[static_cast<int>(numbers)];
  text += batch_type;
  // The knobs come last, so that their names cannot change the types.
  for (std::size_t index = 0; index < description.knobs.size(); ++index) {
    text += definition(description.knobs[index].name, values[size_names.size() + index]);
  }
  return text;
}

}  // namespace cometune::kernels::user
