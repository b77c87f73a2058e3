#pragma once

#include <cstdint>

#include "cometune/kernels/cuda/group_kernel.hpp"

namespace cometune::kernels::cuda {

/// One product, which writes its own part of an intermediate buffer.
struct ChunkedProduct {
  Block matrix;
  std::int64_t from;
  std::int64_t to;
  std::int32_t rows;
  std::int32_t columns;
};

struct ChunkedLaunch {
  const ChunkedProduct* products;
  std::int64_t count;
  int threads;
  int grid;
  int chunk_columns;
  std::size_t shared_bytes;  ///< room for any one chunk; 0 leaves the chunks to the L1 cache
  Precision precision;
};

void launch_chunked(const ChunkedLaunch& launch, const void* matrices, const void* input,
                    void* intermediate, cudaStream_t stream);

}  // namespace cometune::kernels::cuda
