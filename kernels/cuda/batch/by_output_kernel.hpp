#pragma once

#include "cometune/kernels/cuda/group_kernel.hpp"
#include "cometune/kernels/output_table.hpp"

namespace cometune::kernels::cuda {

/// An OutputTable on the device.
struct DeviceOutputTable {
  const OutputTable::Stretch* stretches = nullptr;
  const OutputTable::Piece* pieces = nullptr;
  const std::int32_t* owners = nullptr;
  std::int64_t outputs = 0;
  bool is_transposed = false;
};

void sum_by_output(const DeviceOutputTable& table, Precision precision, const void* matrices,
                   const Operands& operands, cudaStream_t stream);

}  // namespace cometune::kernels::cuda
