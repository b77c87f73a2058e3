// The batched-GEMV kernel of Burke's thesis (2021, section 3.2), and its shared-memory twin.
//
// A thread block takes a run of products, which are ordered by matrix. It goes through all of them
// for one chunk of columns before it starts the next, so that the chunk stays close at hand. A
// thread owns a row at a time, and stashes its sum in the intermediate buffer between chunks.
//
//                 chunk 0   chunk 1   …
//   thread 0    ┌─────────┬─────────┬──      for each chunk:
//   thread 1    │    →    │         │          for each of the block's products:
//      …        │    →    │         │            for each of the thread's rows:
//   thread 0    │    →    │         │              stash += chunk[row] · x
#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/baselines/chunked_kernel.hpp"

namespace cometune::kernels::cuda {
namespace {

constexpr int most_threads = 1024;

template <typename Real, bool staged>
__global__ void __launch_bounds__(most_threads, 2)
    multiply_chunks(const ChunkedProduct* __restrict__ products, std::int64_t count,
                    int chunk_columns, const Real* __restrict__ matrices,
                    const Real* __restrict__ input, Real* __restrict__ intermediate) {
  extern __shared__ double shared_memory[];
  Real* copy = reinterpret_cast<Real*>(shared_memory);
  const ChunkedProduct* begin = products + count * blockIdx.x / gridDim.x;
  const ChunkedProduct* end = products + count * (blockIdx.x + 1) / gridDim.x;

  bool columns_remain = true;
  for (int first = 0; columns_remain; first += chunk_columns) {
    columns_remain = false;
    const ChunkedProduct* copied = nullptr;
    for (const ChunkedProduct* product = begin; product != end; ++product) {
      const int rows = product->rows;
      const int columns = min(product->columns - first, chunk_columns);
      columns_remain |= product->columns - first > chunk_columns;
      if (columns <= 0) {
        continue;
      }
      const Block matrix = product->matrix;
      const Real* chunk = matrices + matrix.offset + first * matrix.column_stride;
      if (staged &&
          (copied == nullptr || copied->rows != rows || copied->columns != product->columns ||
           copied->matrix.offset != matrix.offset ||
           copied->matrix.row_stride != matrix.row_stride ||
           copied->matrix.column_stride != matrix.column_stride)) {
        __syncthreads();
        for (int row = threadIdx.x; row < rows; row += blockDim.x) {
#pragma unroll 8
          for (int column = 0; column < columns; ++column) {
            copy[column * rows + row] =
                chunk[row * matrix.row_stride + column * matrix.column_stride];
          }
        }
        __syncthreads();
        copied = product;
      }
      const Real* x = input + product->from + first;
      Real* stash = intermediate + product->to;
      for (int row = threadIdx.x; row < rows; row += blockDim.x) {
        const Real stashed = first == 0 ? 0 : stash[row];
        const Real* entry = chunk + row * matrix.row_stride;
        Real sum = 0;
#pragma unroll 8
        for (int column = 0; column < columns; ++column, entry += matrix.column_stride) {
          sum += (staged ? copy[column * rows + row] : *entry) * x[column];
        }
        stash[row] = stashed + sum;
      }
    }
  }
}

template <typename Real>
void launch_typed(const ChunkedLaunch& launch, const void* matrices, const void* input,
                  void* intermediate, cudaStream_t stream) {
  auto kernel = multiply_chunks<Real, false>;
  if (launch.shared_bytes > 0) {
    kernel = multiply_chunks<Real, true>;
    allow_shared_memory(kernel, launch.shared_bytes);
  }
  kernel<<<launch.grid, launch.threads, launch.shared_bytes, stream>>>(
      launch.products, launch.count, launch.chunk_columns, static_cast<const Real*>(matrices),
      static_cast<const Real*>(input), static_cast<Real*>(intermediate));
  check_launch("the chunked kernel");
}

}  // namespace

void launch_chunked(const ChunkedLaunch& launch, const void* matrices, const void* input,
                    void* intermediate, cudaStream_t stream) {
  if (launch.precision == Precision::float64) {
    launch_typed<double>(launch, matrices, input, intermediate, stream);
  } else {
    launch_typed<float>(launch, matrices, input, intermediate, stream);
  }
}

}  // namespace cometune::kernels::cuda
