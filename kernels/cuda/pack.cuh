#pragma once

#include <cstdint>

#include "cometune/kernels/cuda/group_table.hpp"

/// Device code that the streaming and tiled kernels share.
namespace cometune::kernels::cuda {

/// The numbers that one 16-byte load or store moves.
template <typename Real>
struct alignas(16) Pack {
  static constexpr int size = 16 / sizeof(Real);
  Real at[size];
};

__device__ inline bool is_pack_aligned(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer) % 16 == 0;
}

/// These read global memory that the kernel does not write.
__device__ inline Pack<float> load_pack(const float* from) {
  const float4 loaded = __ldg(reinterpret_cast<const float4*>(from));
  return {{loaded.x, loaded.y, loaded.z, loaded.w}};
}

__device__ inline Pack<double> load_pack(const double* from) {
  const double2 loaded = __ldg(reinterpret_cast<const double2*>(from));
  return {{loaded.x, loaded.y}};
}

/// A kernel's arguments, in its type.
template <typename Real>
struct Arguments {
  Arguments(const GroupTable& groups, const void* numbers, const Operands& operands)
      : table(groups),
        matrices(static_cast<const Real*>(numbers)),
        input(static_cast<const Real*>(operands.input)),
        output(static_cast<Real*>(operands.output)),
        alpha(static_cast<Real>(operands.alpha)),
        beta(static_cast<Real>(operands.beta)) {}

  GroupTable table;
  const Real* matrices;
  const Real* input;
  Real* output;
  Real alpha;
  Real beta;
};

/// Where one row segment of one instance goes.
template <typename Real>
class Destination {
 public:
  __device__ Destination(const Arguments<Real>& arguments, const GroupRecord& group,
                         std::int64_t instance, int row_segment)
      : alpha_(arguments.alpha), beta_(arguments.beta) {
    const GroupTable& table = arguments.table;
    const std::int64_t place = group.to_at + instance * group.row_segments + row_segment;
    const std::int64_t to = __ldg(table.to + place);
    const std::int64_t scales = table.scale_starts ? __ldg(table.scale_starts + place) : none;
    output_ = to == none ? nullptr : arguments.output + to;
    scales_ = scales == none ? nullptr : static_cast<const Real*>(table.scales) + scales;
  }

  __device__ void write(int row, Real sum) const {
    if (output_ != nullptr) {
      const Real result = scaled(row, sum);
      output_[row] = beta_ == 0 ? result : fma(beta_, output_[row], result);
    }
  }

  /// Writes the first `count` sums of the pack, from `row` down.
  __device__ void write(int row, Pack<Real> sums, int count) const {
    constexpr int size = Pack<Real>::size;
    if (output_ != nullptr && count >= size && beta_ == 0 && is_pack_aligned(output_ + row)) {
#pragma unroll
      for (int index = 0; index < size; ++index) {
        sums.at[index] = scaled(row + index, sums.at[index]);
      }
      *reinterpret_cast<Pack<Real>*>(output_ + row) = sums;
      return;
    }
#pragma unroll
    for (int index = 0; index < size; ++index) {
      if (index < count) {
        write(row + index, sums.at[index]);
      }
    }
  }

 private:
  __device__ Real scaled(int row, Real sum) const {
    return alpha_ * (scales_ == nullptr ? sum : __ldg(scales_ + row) * sum);
  }

  Real alpha_;
  Real beta_;
  Real* output_;
  const Real* scales_;
};

}  // namespace cometune::kernels::cuda
