#pragma once

#include <span>
#include <string>

#include "cometune/kernels/user/passes.hpp"

namespace cometune::kernels::user {

/// The types and macros that precede a user's source, for `Description::values_for` a batch.
std::string preamble_for(const Description& description, Numbers numbers,
                         std::span<const std::int64_t> values);

/// The host's twin of that preamble's `Batch`.
template <class Real>
struct BatchArgument {
  BatchPointers pointers;
  long long count;
  long long vectors;
  long long step;
  Real alpha;
  Real beta;
};

struct Cubin {
  std::string code;
  std::string function;  ///< the mangled name of `gemv`
};

/// Compiles with NVRTC, which needs no GPU. Throws Failure with the errors' files and lines.
Cubin compile(const KernelFile& file, const std::string& preamble, int compute_capability);

}  // namespace cometune::kernels::user
