// What a tiling costs: the slower of its traffic and the work of the multiprocessors.
#include <algorithm>
#include <cmath>

#include "cometune/kernels/cuda/batch/tiling.hpp"
#include "cometune/kernels/cuda/rates.hpp"
#include "cometune/kernels/cuda/tensor/timing.hpp"

namespace cometune::kernels::cuda::batch {
namespace {

double multiply_add_cost(const Job& job, const DeviceInfo& gpu) {
  const bool is_fp64 = job.number_bytes == (job.is_complex ? 16 : 8);
  const double slowness =
      is_fp64 ? peak_flops(gpu, Precision::float32) / peak_flops(gpu, Precision::float64) : 1;
  return (job.is_complex ? 4 : 1) * slowness;
}

/// Of one block, in the time that a thread's FP32 multiply-add takes.
double block_work(const Tiling& tiling, const Job& job, const DeviceInfo& gpu) {
  const DirectedBatch& batch = job.batch;
  const double multiply_add = multiply_add_cost(job, gpu);
  const double terms = std::min(tiling.split_terms, batch.terms);
  const double threads = round_up(tiling.threads, 32);
  if (tiling.route == Route::staged) {
    const double outputs = round_up(tiling.teams * tiling.tile_vectors * batch.outputs, 32);
    return 100 * threads + outputs * (30 + terms * (9 + multiply_add));
  }
  if (tiling.route == Route::tiled) {
    const double sums = tiling.rows * tiled_vectors_per_thread;
    const double busy = round_up(tiling.lanes * tiling.slices, 32);
    return 150 * threads + busy * terms * (sums * multiply_add + 2 * tiling.rows + 16) +
           16 * (terms * (tiling.tile_vectors + 2 * tiling.tile_outputs) + busy * sums);
  }
  if (tiling.route == Route::tensor) {
    return 1.0 * std::min<double>(tiling.tile_vectors, round_up(batch.vectors, 32)) *
           tiling.slices * tiling.rows * tiling.depth;
  }
  const bool along = batch.sums_along_lines;
  const int pack = tiling.packs ? pack_bytes / job.entry_bytes : 1;
  const int steps = direct_steps(tiling.rows, along, tiling.packs);
  const int sharers = along ? tiling.lanes * pack : tiling.slices;
  const double own_terms = std::ceil(terms / (sharers * steps)) * steps * (along ? pack : 1);
  const double sums = tiling.rows * tiling.tile_vectors;
  return threads * (200 + sums * 16 +
                    own_terms * (sums * multiply_add + 6.0 * (tiling.rows + tiling.tile_vectors)));
}

}  // namespace

double busy_seconds(const Tiling& tiling, const Job& job, const DeviceInfo& gpu) {
  const DirectedBatch& batch = job.batch;
  const double matrices = 1.0 * batch.count * batch.entries() * job.entry_bytes;
  const double inputs = 1.0 * batch.products() * batch.terms * job.number_bytes;
  const double outputs = 1.0 * batch.products() * batch.outputs * job.number_bytes;
  const double partial_sums = tiling.splits == 1 ? 0 : 2.0 * tiling.splits * outputs;
  const double bandwidth = memory_bytes_per_second(gpu);
  const double from_memory = (matrices + inputs + outputs + partial_sums) / bandwidth;
  const double from_cache = (matrices * std::max(1.0, 1.0 * tiling.vector_tiles / tiling.teams) +
                             inputs * tiling.output_tiles) /
                            (1.6 * bandwidth);
  const double blocks = std::max<double>(tiling.blocks, gpu.units);
  const double working =
      blocks * block_work(tiling, job, gpu) / (0.4 * peak_flops(gpu, Precision::float32));
  return tensor::overlapped(working, std::max(from_memory, from_cache)) +
         (tiling.splits == 1 ? 0 : 0.5 * launch_seconds);
}

}  // namespace cometune::kernels::cuda::batch
