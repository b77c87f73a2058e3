// What a tiling costs: the slower of its traffic and the work of the multiprocessors.
//
// Work is counted in the slots in which a multiprocessor issues one instruction of a warp, stalls
// included. The counts follow each kernel's loops. Their weights are a least-squares fit to 2000
// random shapes on an H200, and are within about a tenth of the times measured there.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/kernels/cuda/batch/tiling.hpp"
#include "cometune/kernels/cuda/rates.hpp"
#include "cometune/kernels/cuda/tensor/timing.hpp"

namespace cometune::kernels::cuda::batch {
namespace {

constexpr double slots_per_clock = 4;

class BlockModel {
 public:
  BlockModel(const Tiling& tiling, const Job& job, const DeviceInfo& gpu)
      : tiling_(tiling), job_(job), batch_(job.batch), gpu_(gpu) {}

  double slots() const {
    switch (tiling_.route) {
      case Route::staged:
        return staged();
      case Route::tiled:
        return tiled();
      case Route::tensor:
        return tensor();
      case Route::tensor_tiled:
        return tensor_tiled();
      case Route::tensor_direct:
        return tensor_direct();
      case Route::direct:
        break;
    }
    return warps_ * (batch_.sums_along_lines ? warp_along_lines() : warp_across_lines());
  }

 private:
  /// Of one multiply-add, in those of FP32 on Hopper.
  double multiply_add() const {
    const double hopper = 2 * warp_size * slots_per_clock * tensor::clock_hertz(gpu_) * gpu_.units;
    return (job_.is_complex ? 4 : 1) * hopper /
           peak_flops(gpu_, job_.is_fp64() ? Precision::float64 : Precision::float32);
  }

  /// How much longer work takes because a multiprocessor holds too few warps to hide its waits.
  double stalling(double half_speed_warps, double most_warps) const {
    const double blocks =
        std::floor((gpu_.shared_bytes_per_block + 1024.0) / (tiling_.shared_bytes + 1024));
    return 1 + half_speed_warps / std::clamp(blocks * warps_, 1.0, most_warps);
  }

  double teams_in_warp() const {
    return std::clamp<double>(1.0 * warp_size / (tiling_.lanes * tiling_.slices), 1, tiling_.teams);
  }

  double staged() const {
    const double turns = divide_up(
        tiling_.teams * tiling_.tile_vectors * batch_.outputs * tiling_.slices, warp_size);
    const int conflicts = std::min({divide_up(warp_size, batch_.outputs), tiling_.tile_vectors,
                                    std::gcd(batch_.terms * words_, warp_size)});
    return 437 * warps_ + turns * (41 + 1.0 * terms_ / tiling_.slices *
                                            (11 + 2.1 * multiply_add() + 0.32 * (conflicts - 1)));
  }

  double warp_along_lines() const {
    const int steps = direct_steps(tiling_.rows, true, tiling_.packs);
    const double loads = steps * divide_up(terms_, tiling_.lanes * entries_in_load_ * steps);
    const double each_load = 2 * entries_in_load_ * sums_ * multiply_add() + 7.4 * tiling_.rows +
                             tiling_.tile_vectors * (3.3 + 11.0 * entries_in_load_ * words_);
    const double each_sum = 7.6 * words_ * std::log2(tiling_.lanes) + 44 + 3.3 * teams_in_warp();
    return 66 + loads * each_load + sums_ * each_sum;
  }

  double warp_across_lines() const {
    const int steps = direct_steps(tiling_.rows, false, tiling_.packs);
    const double lines = steps * divide_up(terms_, tiling_.slices * steps);
    const double each_line = 6.5 * sums_ * multiply_add() + 14.0 * tiling_.rows / entries_in_load_;
    const double stores = divide_up(outputs_, tiling_.lanes * tiling_.slices);
    const double each_store = 2.5 + 5.9 * teams_in_warp() + 3.0 * tiling_.slices;
    return 75 + lines * each_line + tiling_.tile_vectors * (204 + stores * each_store);
  }

  double tiled() const {
    const int pack = pack_bytes / job_.number_bytes;
    const bool are_inputs_whole = tiling_.depth >= batch_.terms && batch_.terms % (2 * pack) != 0;
    const bool are_sums_whole = tiling_.output_tiles == 1 && batch_.outputs % (2 * pack) != 0;
    const double each_entry = tiling_.keeps_entries ? 0 : job_.entry_bytes == 2 ? 143 : 45;
    const double packs = 1.0 * tiling_.tile_vectors / pack;
    const double copying = terms_ * (outputs_ * each_entry + (are_inputs_whole ? 0 : 68 * packs)) +
                           outputs_ * packs * (are_sums_whole ? 41 : 76);
    const double summing = 1.0 * divide_up(tiling_.lanes * tiling_.slices, warp_size) * terms_ *
                           tiling_.rows *
                           (0.82 * tiled_vectors_per_thread * multiply_add() + 11.0 / pack);
    const double starting = warps_ * (145 + 379.0 * divide_up(terms_, tiling_.depth));
    return (starting + copying / warp_size + summing) *
           stalling(4.4, tiling_.rows <= 2 * pack ? 24 : 16);
  }

  /// Of a square of 32 vectors. Cards outside data centres have no more TF32 multiply-adds than
  /// FP32 ones.
  double each_square() const {
    const double of_three_parts = tensor::is_consumer_card(gpu_)  ? 200
                                  : gpu_.compute_capability == 80 ? 50
                                                                  : 31;
    return of_three_parts * (job_.entry_bytes == 2 ? 0.75 : 1);
  }

  double tensor_tiled() const {
    const double steps = divide_up(terms_, tensor_side);
    const double summing =
        warps_ * steps * (11 + 1.24 * each_square() * tiling_.rows / tensor_side);
    const double packs = divide_up(terms_, tiling_.depth) * tiling_.chunk_room / 4.0;
    return (669 * warps_ + summing + 3.0 * packs + 0.94 * tiling_.tile_vectors * outputs_) *
           stalling(2, 16);
  }

  double tensor_direct() const {
    const double squares = 1.0 * tiling_.tile_vectors / tensor_side;
    const double steps = round_up(terms_, tensor_direct_terms) / (1.0 * tensor_side);
    return warps_ * (300 + 200 * squares + steps * (60 + squares * (10 + each_square())));
  }

  double tensor() const {
    const double vectors = std::min<double>(tiling_.tile_vectors, batch_.vectors);
    const double term_squares = 1.0 * tiling_.depth / tensor_side;
    const double output_squares = 1.0 * tiling_.rows / tensor_side;
    const double each_slice = 62 + term_squares * (58 + output_squares * each_square());
    const double starting = 617 * warps_ + 92 * tiling_.slices * output_squares * term_squares;
    return (starting + std::ceil(vectors / tensor_vectors) * tiling_.slices * each_slice +
            0.3 * vectors * outputs_) *
           stalling(7, 16);
  }

  const Tiling& tiling_;
  const Job& job_;
  const DirectedBatch& batch_;
  const DeviceInfo& gpu_;
  double warps_ = divide_up(tiling_.threads, warp_size);
  int terms_ = std::min(tiling_.split_terms, batch_.terms);
  int outputs_ = std::min(tiling_.tile_outputs, batch_.outputs);
  int words_ = job_.number_bytes / 4;
  int entries_in_load_ = tiling_.packs ? pack_bytes / job_.entry_bytes : 1;
  double sums_ = 1.0 * tiling_.rows * tiling_.tile_vectors;  ///< of a direct kernel's thread
};

/// A route's time for its traffic, over that of a long, coalesced read.
double traffic_factor(Route route) {
  const bool reads_short_runs = route == Route::tensor || route == Route::tensor_direct;
  return route == Route::staged ? 1 : reads_short_runs ? 1.19 : 1.08;
}

}  // namespace

double busy_seconds(const Tiling& tiling, const Job& job, const DeviceInfo& gpu) {
  const DirectedBatch& batch = job.batch;
  const double matrices = 1.0 * batch.count * batch.entries() * job.entry_bytes;
  const double inputs = 1.0 * batch.products() * batch.terms * job.number_bytes;
  const double outputs = 1.0 * batch.products() * batch.outputs * job.number_bytes;
  const double partial_sums = tiling.splits == 1 ? 0 : 2.0 * tiling.splits * outputs;
  const double from_memory =
      traffic_factor(tiling.route) * (matrices + inputs + outputs + partial_sums);
  const double from_cache = (matrices * std::max(1.0, 1.0 * tiling.vector_tiles / tiling.teams) +
                             inputs * tiling.output_tiles) /
                            1.6;
  const double blocks_each = std::max(1.0 * tiling.blocks / gpu.units, 1.0);
  const double working = blocks_each * BlockModel(tiling, job, gpu).slots() /
                         (slots_per_clock * tensor::clock_hertz(gpu));
  return tensor::overlapped(working,
                            std::max(from_memory, from_cache) / memory_bytes_per_second(gpu)) +
         (tiling.splits == 1 ? 0 : 0.5 * launch_seconds);
}

}  // namespace cometune::kernels::cuda::batch
