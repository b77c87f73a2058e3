// Small matrices. A block's matrices touch one another, and so do its inputs, so it copies both
// with the widest loads whatever their size. A thread then sums one output at a time. Where the
// outputs are too few for that, neighbouring threads each sum a slice of the terms.
#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/batch/addresses.cuh"

namespace cometune::kernels::cuda::batch {
namespace {

template <typename Entry, bool Sliced>
__global__ void __launch_bounds__(most_threads) multiply_staged(const Launch launch) {
  using Number = NumberOf<Entry>;
  extern __shared__ uint4 staged[];
  const DirectedBatch& batch = launch.batch;
  const Tile tile(launch, blockIdx.x, 0);
  const int entries = batch.outputs * batch.terms;
  const int count = min(std::int64_t{launch.tiling.teams}, batch.count - tile.matrix);
  const int products = count * tile.vectors;
  const Entry* matrices = start_copy(staged, corner_of<Entry>(launch, tile), count * entries);
  const Number* inputs =
      start_copy(staged + staging_bytes(count * entries * sizeof(Entry)) / pack_bytes,
                 input_of<Number>(launch, tile, 0), products * batch.terms);

  const bool along = batch.sums_along_lines;
  const int output_stride = along ? batch.terms : 1;
  const int term_stride = along ? 1 : batch.outputs;
  // Lines, or else matrices, that are 2^shift apart start in one bank, so they start at other
  // terms.
  const int spacing = max((along ? batch.terms : entries) * static_cast<int>(sizeof(Entry)) / 4, 1);
  const int shift = max(6 - __ffs(spacing), 0);
  const int skew_step = along && sizeof(Entry) == 2 ? 2 : 1;
  const int skew_mask = (1 << (31 - __clz(batch.terms))) - 1;
  const Divisor outputs(batch.outputs);
  const Divisor vectors(tile.vectors);
  const Output<Number> output(launch, tile.first_product);
  finish_copies();

  const int slices = Sliced ? launch.tiling.slices : 1;
  const int slice = threadIdx.x & (slices - 1);
  // An odd length starts the slices in different banks.
  const int slice_terms = Sliced ? (batch.terms + slices - 1) / slices | 1 : batch.terms;
  const int terms = min(slice_terms, batch.terms - slice * slice_terms);
  const int last = products * batch.outputs - 1;
  // Shuffles need whole warps, so those past the last sum repeat it.
  const int end = Sliced ? last | (warp_size / slices - 1) : last;
  for (int place = threadIdx.x / slices; place <= end; place += blockDim.x / slices) {
    const int index = min(place, last);
    const int product = index / outputs;
    const int row = index - product * batch.outputs;
    const int matrix = product / vectors;
    const Entry* line = matrices + matrix * entries + row * output_stride;
    const Number* input = inputs + product * batch.terms;
    int term = ((along ? matrix * batch.outputs + row : matrix) >> shift) * skew_step & skew_mask;
    if constexpr (Sliced) {
      term = (term + slice * slice_terms) % batch.terms;
    }
    Number sum{};
#pragma unroll 4
    for (int done = 0; done < terms; ++done) {
      add_product(widen(line[term * term_stride]), input[term], sum);
      term = term + 1 == batch.terms ? 0 : term + 1;
    }
    for (int distance = 1; distance < slices; distance *= 2) {
      sum = sum + exchanged(sum, distance);
    }
    if (slice == 0 && place == index) {
      output.write(index, sum);
    }
  }
}

}  // namespace

void run_staged(const Launch& launch, cudaStream_t stream) {
  const Tiling& tiling = launch.tiling;
  with_entry_type(launch, [&](auto entry) {
    using Entry = decltype(entry);
    const auto kernel =
        tiling.slices > 1 ? multiply_staged<Entry, true> : multiply_staged<Entry, false>;
    kernel<<<tiling.blocks, tiling.threads, tiling.shared_bytes, stream>>>(launch);
  });
  check_launch("the staged batch kernel");
}

}  // namespace cometune::kernels::cuda::batch
