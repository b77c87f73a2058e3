#include "cometune/kernels/cuda/batch/tiling.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "cometune/kernels/cuda/rates.hpp"

namespace cometune::kernels::cuda::batch {
namespace {

/// What a block has on every card without asking.
constexpr int most_staged_bytes = 48 * 1024 - 4 * pack_bytes;

int wish_or(int wish, int otherwise) {
  return wish > 0 ? wish : otherwise;
}

/// The size of the fewest equal parts that are at most `most` long.
template <typename Integer>
int even_part(Integer length, std::int64_t most) {
  return static_cast<int>(divide_up(length, divide_up(length, most)));
}

/// The terms that a thread may add one after another. The rounding errors of n terms are about
/// 2e-8 √n of their sum, and in a short vector no other outputs average the worst away.
int longest_sum(const Job& job) {
  return job.is_fp64() ? 16'384 : 256 * std::min(job.batch.outputs, 4) / (job.is_complex ? 2 : 1);
}

std::int64_t matrix_bytes(const Job& job) {
  return job.batch.entries() * job.entry_bytes;
}

int input_bytes(const Job& job) {
  return job.batch.terms * job.number_bytes;
}

void count_blocks(const DirectedBatch& batch, Tiling& tiling) {
  tiling.output_tiles = divide_up<std::int64_t>(batch.outputs, tiling.tile_outputs);
  tiling.vector_tiles = divide_up(batch.vectors, tiling.tile_vectors);
  tiling.splits = divide_up<std::int64_t>(batch.terms, tiling.split_terms);
  tiling.blocks = divide_up(batch.count * tiling.vector_tiles, tiling.teams) * tiling.output_tiles *
                  tiling.splits;
}

/// Splits the terms until the GPU has enough blocks, and no sum is longer than `longest`.
void split_terms(const DirectedBatch& batch, double wanted_blocks, std::int64_t shortest,
                 std::int64_t longest, int multiple, Tiling& tiling) {
  tiling.split_terms = batch.terms;
  count_blocks(batch, tiling);
  const auto wanted =
      static_cast<std::int64_t>(std::ceil(batch.terms * (tiling.blocks / wanted_blocks)));
  const int most =
      even_part<std::int64_t>(batch.terms, std::min(std::max(wanted, shortest), longest));
  tiling.split_terms = round_up(most, multiple);
  count_blocks(batch, tiling);
}

Tiling staged_tiling(const Job& job, Wishes wishes, const DeviceInfo& gpu) {
  const DirectedBatch& batch = job.batch;
  const std::int64_t output_bytes = std::int64_t{batch.outputs} * job.number_bytes;
  const std::int64_t vector_bytes = input_bytes(job) + output_bytes;
  const double all_bytes =
      1.0 * batch.count * matrix_bytes(job) + 1.0 * batch.products() * vector_bytes;
  // A small batch is spread over all multiprocessors.
  const auto usual =
      static_cast<std::int64_t>(std::clamp(all_bytes / (4 * gpu.units), 1024.0, 24'576.0));
  const std::int64_t bytes = std::min<std::int64_t>(
      wishes.kilobytes > 0 ? 1024LL * wishes.kilobytes : usual, most_staged_bytes);
  const std::int64_t room = (most_staged_bytes - matrix_bytes(job)) / input_bytes(job);
  const std::int64_t vectors = std::clamp<std::int64_t>(bytes / vector_bytes, 1, room);
  Tiling tiling{.route = Route::staged,
                .tile_outputs = batch.outputs,
                .tile_vectors = even_part(batch.vectors, vectors),
                .split_terms = batch.terms,
                .threads = 128};
  if (tiling.tile_vectors == batch.vectors) {
    const std::int64_t team_bytes = matrix_bytes(job) + batch.vectors * vector_bytes;
    tiling.teams =
        std::clamp<std::int64_t>((bytes + team_bytes / 2) / team_bytes, 1,
                                 std::max<std::int64_t>(most_staged_bytes / team_bytes, 1));
  }
  const int sums = tiling.teams * tiling.tile_vectors * batch.outputs;
  const auto worthwhile = std::min(tiling.threads / sums, batch.terms / 32);
  const auto needed = divide_up(batch.terms, std::min(longest_sum(job), 256));
  tiling.slices = std::max(std::bit_floor<unsigned>(std::min(worthwhile, warp_size)),
                           std::bit_ceil<unsigned>(needed));
  tiling.shared_bytes = staging_bytes(tiling.teams * matrix_bytes(job)) +
                        staging_bytes(tiling.teams * tiling.tile_vectors * input_bytes(job));
  count_blocks(batch, tiling);
  return tiling;
}

bool can_load_packs(const Job& job) {
  const DirectedBatch& batch = job.batch;
  const int pack = pack_bytes / job.entry_bytes;
  const auto fits = [pack](std::int64_t numbers) { return numbers % pack == 0; };
  return pack > 1 && job.is_aligned && !job.by_pointers && fits(batch.line_length()) &&
         fits(batch.offset) && (batch.lines() == 1 || fits(batch.leading_dimension)) &&
         (batch.count == 1 || fits(batch.step)) && (!batch.sums_along_lines || fits(batch.from));
}

int direct_vectors(const Job& job, bool packs) {
  const bool is_fp32 = job.entry_bytes == 4;
  // A matrix of one line is no larger than an input.
  if (job.batch.outputs == 1) {
    return 1;
  }
  if (job.batch.vectors > 4 && packs && is_fp32) {
    return widest_direct_vectors;
  }
  return job.batch.vectors > 1 ? 4 : 1;
}

/// A team's lanes share the outputs, and its slices the terms.
void shape_across_lines(const Job& job, Wishes wishes, Tiling& tiling) {
  const DirectedBatch& batch = job.batch;
  const int unpacked_rows = batch.outputs >= 64 || tiling.tile_vectors > 1 ? 4 : 1;
  tiling.rows = tiling.packs ? pack_bytes / job.entry_bytes : unpacked_rows;
  const int most_slices = std::max(batch.terms / 8, 1);
  const int most_lanes = wish_or(wishes.lanes, std::max(warp_size, most_threads / most_slices));
  tiling.lanes = even_part(divide_up<std::int64_t>(batch.outputs, tiling.rows), most_lanes);
  // One thread adds an output's slices, so there are many only where each has much to do.
  const int worthwhile = std::max({batch.terms / 32, 2 * warp_size / tiling.lanes, 8});
  tiling.slices = std::min({most_slices, worthwhile, most_threads / tiling.lanes});
  tiling.tile_outputs = tiling.lanes * tiling.rows;
}

/// A block's registers are free only when its last warp ends, and meanwhile load nothing. So blocks
/// along lines are small, unless their threads share several inputs.
int direct_threads(const Job& job, const Tiling& tiling) {
  const bool is_small = job.batch.sums_along_lines && tiling.packs && tiling.tile_vectors == 1;
  return is_small ? 2 * warp_size : most_threads;
}

/// A team's lanes share the terms, and its slices the outputs.
void shape_along_lines(const Job& job, Wishes wishes, Tiling& tiling) {
  const DirectedBatch& batch = job.batch;
  const int loads = batch.terms / (tiling.packs ? pack_bytes / job.entry_bytes : 1);
  // A line that keeps a warp busy for two turns gets it alone, unless its input is the larger.
  const bool is_long = tiling.packs && job.entry_bytes == job.number_bytes &&
                       loads >= 2 * warp_size * direct_steps(1, true, true);
  tiling.rows = (batch.outputs >= 8 && !is_long) || tiling.tile_vectors > 1 ? 4 : 1;
  // Eight lanes read whole sectors. Beyond that, the shuffles need two turns to pay.
  const int turns = loads / direct_steps(tiling.rows, true, tiling.packs);
  const int usual_lanes =
      std::max(turns / (tiling.packs || tiling.tile_vectors > 1 ? 2 : 1), std::min(turns, 8));
  tiling.lanes =
      std::bit_floor<unsigned>(std::clamp(wish_or(wishes.lanes, usual_lanes), 1, warp_size));
  tiling.slices = even_part(divide_up<std::int64_t>(batch.outputs, tiling.rows),
                            direct_threads(job, tiling) / tiling.lanes);
  tiling.tile_outputs = tiling.slices * tiling.rows;
}

Tiling direct_tiling(const Job& job, Wishes wishes, const DeviceInfo& gpu) {
  const DirectedBatch& batch = job.batch;
  const bool along = batch.sums_along_lines;
  Tiling tiling{.route = Route::direct, .packs = can_load_packs(job)};
  tiling.tile_vectors = direct_vectors(job, tiling.packs);
  (along ? shape_along_lines : shape_across_lines)(job, wishes, tiling);
  const int team = tiling.lanes * tiling.slices;
  tiling.teams =
      std::min<std::int64_t>(direct_threads(job, tiling) / team,
                             batch.count * divide_up(batch.vectors, tiling.tile_vectors));
  // Shuffles need whole warps.
  tiling.threads = round_up(tiling.teams * team, along ? warp_size : 1);

  const int sharers = along ? tiling.lanes : tiling.slices;
  const int pack = along && tiling.packs ? pack_bytes / job.entry_bytes : 1;
  const int stride = sharers * pack * direct_steps(tiling.rows, along, tiling.packs);
  const std::int64_t bytes_per_term =
      std::int64_t{tiling.teams} * tiling.tile_outputs * job.entry_bytes;
  const std::int64_t shortest = std::max<std::int64_t>(
      1024LL * wish_or(wishes.kilobytes, 64) * tiling.threads / most_threads / bytes_per_term,
      stride);
  // Few tiles are split into the blocks that the GPU holds at once, so that all end together.
  // Otherwise there must be enough for the last ones not to matter.
  const int sum_bytes = job.number_bytes * tiling.rows * tiling.tile_vectors;
  const double resident = 1.0 * gpu.units * direct_blocks(sum_bytes, along, tiling.packs) *
                          most_threads /
                          std::max(round_up(tiling.threads, warp_size), 2 * warp_size);
  tiling.split_terms = batch.terms;
  count_blocks(batch, tiling);
  const double splits_at_once = std::floor(resident / tiling.blocks);
  // A short launch would not win back the second one that finer splits might need.
  const bool is_short =
      1.0 * batch.count * matrix_bytes(job) < 8 * launch_seconds * memory_bytes_per_second(gpu);
  const double wanted_blocks = splits_at_once >= (is_short ? 1 : 4) && wishes.kilobytes == 0
                                   ? splits_at_once * tiling.blocks
                                   : 4 * resident;
  split_terms(batch, wanted_blocks, shortest, std::int64_t{sharers} * longest_sum(job), stride,
              tiling);
  return tiling;
}

/// Sets all that follows from the lanes.
void size_tiled_block(const Job& job, Tiling& tiling) {
  const int pack = pack_bytes / job.number_bytes;
  tiling.tile_vectors = tiled_vectors_per_thread * tiling.lanes;
  const int busy = round_up(tiling.lanes * tiling.slices, warp_size);
  // Threads without a tile still help with the copies.
  tiling.threads = busy >= 3 * warp_size ? busy : 4 * warp_size;
  // A last, shorter chunk or tile is never padded further than this.
  const auto room_for = [&](int count, int length) {
    const int stride =
        count >= length ? staged_stride(length, length, pack) : padded_stride(count, length, pack);
    return staging_bytes(tiling.tile_vectors * stride * job.number_bytes) / job.number_bytes;
  };
  tiling.input_room = room_for(tiling.depth, job.batch.terms);
  tiling.sum_room = std::max(room_for(tiling.tile_outputs, job.batch.outputs), tiling.input_room);
  const int entry_room = tiling.depth * entry_stride(tiling, pack);
  tiling.shared_bytes =
      ((tiling.keeps_entries ? 1 : 2) * entry_room + tiling.input_room + tiling.sum_room) *
      job.number_bytes;
}

Tiling tiled_tiling(const Job& job, Wishes wishes, const DeviceInfo& gpu) {
  constexpr int usual_threads = 4 * warp_size;
  constexpr int most_packs = 4;
  const DirectedBatch& batch = job.batch;
  const int pack = pack_bytes / job.number_bytes;
  const int room = 1024 * std::clamp(wish_or(wishes.kilobytes, 32), 8, 32) / job.number_bytes;
  const int longest_chunk = room / (warp_size * tiled_vectors_per_thread);
  Tiling tiling{.route = Route::tiled};
  // Chunks and tiles end with the sectors of memory, where the vectors begin with them.
  const int sector = 2 * pack;
  tiling.depth = batch.terms <= longest_chunk
                     ? batch.terms
                     : round_up(even_part<std::int64_t>(batch.terms, 8 * pack), sector);
  tiling.keeps_entries = batch.count == 1 && tiling.depth >= batch.terms;

  // Two blocks that write parts of one sector slow each other, so tiles are as tall as their
  // entries allow.
  const int one_warp_each = usual_threads / warp_size * most_packs * pack;
  const int tallest = std::clamp(room / (tiling.keeps_entries ? 1 : 4) / tiling.depth,
                                 one_warp_each, usual_threads * 3 * pack);
  tiling.tile_outputs = even_part<std::int64_t>(batch.outputs, tallest / sector * sector);
  tiling.tile_outputs =
      round_up(tiling.tile_outputs, tiling.tile_outputs < batch.outputs ? sector : pack);
  // Three packs apart, the slices of one warp read all banks.
  const bool is_tall = tiling.tile_outputs > one_warp_each;
  tiling.rows = is_tall ? 3 * pack
                        : round_up(divide_up(tiling.tile_outputs, usual_threads / warp_size), pack);
  tiling.slices = divide_up(tiling.tile_outputs, tiling.rows);

  const int warps = std::clamp(longest_chunk * 2 / 3 / std::max(tiling.depth, tiling.tile_outputs),
                               1, std::max(most_threads / warp_size / tiling.slices, 1));
  tiling.lanes = even_part(divide_up(batch.vectors, tiled_vectors_per_thread),
                           is_tall ? usual_threads / tiling.slices : warps * warp_size);
  for (size_tiled_block(job, tiling);
       tiling.shared_bytes > gpu.shared_bytes_per_block && tiling.lanes > 1;
       size_tiled_block(job, tiling)) {
    tiling.lanes /= 2;
  }
  split_terms(batch, 16.0 * gpu.units, 16 * std::max(tiling.tile_outputs, 8), longest_sum(job),
              tiling.depth, tiling);
  return tiling;
}

/// The most lanes that meet in one bank, when eight groups of four each read a vector.
int bank_conflicts(int length, int spacing) {
  std::array<int, warp_size> lanes_in_bank{};
  for (int lane = 0; lane < warp_size; ++lane) {
    ++lanes_in_bank[(lane / 4 * spacing * tensor_stride(length) + lane % 4) % warp_size];
  }
  return std::ranges::max(lanes_in_bank);
}

/// The caller checks that its shared memory is there.
Tiling tensor_tiling(const Job& job, Wishes wishes, const DeviceInfo& gpu) {
  constexpr int most_warps = 16;  // that a multiprocessor's registers hold
  const DirectedBatch& batch = job.batch;
  Tiling tiling{.route = Route::tensor, .tile_outputs = batch.outputs, .split_terms = batch.terms};
  tiling.rows = tensor_side * even_part(divide_up(batch.outputs, tensor_side), most_tensor_squares);
  tiling.slices = divide_up(batch.outputs, tiling.rows);
  tiling.depth = round_up(batch.terms, tensor_side);
  tiling.vector_spacing = std::ranges::min({1, 2, 4}, {}, [&](int spacing) {
    return tiling.slices * batch.terms * bank_conflicts(batch.terms, spacing) +
           batch.outputs * bank_conflicts(batch.outputs, spacing);
  });

  const int input_stride = tensor_stride(batch.terms) * job.number_bytes;
  const int sum_stride = tensor_stride(batch.outputs) * job.number_bytes;
  const int stage_bytes = 1024 * std::min(wish_or(wishes.kilobytes, 8), 32);
  const std::int64_t turns = divide_up(batch.vectors, tensor_vectors);
  const int turns_in_stage =
      std::max(stage_bytes / (tensor_vectors * (input_stride + sum_stride)), 1);
  tiling.lanes = tensor_vectors * even_part(turns, turns_in_stage);
  // The last vector is read to the end of its last square. A pack for the warp's barrier follows.
  tiling.input_room =
      (staging_bytes(tiling.lanes * input_stride) + pack_bytes) / job.number_bytes + tensor_side;
  tiling.sum_room = staging_bytes(tiling.lanes * sum_stride) / job.number_bytes;

  // Blocks get the size that lets a multiprocessor hold the most warps.
  const std::int64_t stages = divide_up(batch.vectors, tiling.lanes);
  const auto bytes_of = [&](int warps) {
    return std::size_t{sizeof(float)} * (tiling.slices * tiling.rows * tiling.depth +
                                         warps * (tiling.input_room + tiling.sum_room));
  };
  const auto blocks_of = [&](int warps) {
    return std::min<int>((gpu.shared_bytes_per_block + 1024) / (bytes_of(warps) + 1024),
                         most_warps / warps);
  };
  const int warps = std::ranges::max({4, 8, 6, 5, 7, 3, 2, 1}, {}, [&](int count) {
    return count > stages ? -1 : count * blocks_of(count);
  });
  tiling.threads = warps * warp_size;
  tiling.shared_bytes = bytes_of(warps);

  const std::int64_t resident = std::max(gpu.units * blocks_of(warps), 1);
  const std::int64_t at_once = resident / batch.count;
  const std::int64_t shares = at_once >= 4 ? at_once : divide_up(4 * resident, batch.count);
  const std::int64_t rounds = divide_up(divide_up(stages, warps), shares);
  tiling.tile_vectors = std::min<std::int64_t>(rounds, 1 << 14) * warps * tiling.lanes;
  count_blocks(batch, tiling);
  return tiling;
}

Tiling tensor_tiled_tiling(const Job& job, Wishes wishes, const DeviceInfo& gpu) {
  constexpr int most_squares = 4;
  const DirectedBatch& batch = job.batch;
  Tiling tiling{.route = Route::tensor_tiled};
  tiling.lanes = even_part(divide_up(batch.vectors, tensor_vectors), 4);
  tiling.tile_vectors = tiling.lanes * tensor_vectors;
  const int most_slices = most_threads / warp_size / tiling.lanes;
  const int squares =
      even_part(divide_up<std::int64_t>(batch.outputs, tensor_side), most_slices * most_squares);
  // With few vectors, more warps share the outputs, or they would be too few for the copies.
  tiling.slices = std::max(divide_up(squares, most_squares), std::min(squares, 4 / tiling.lanes));
  tiling.rows = tensor_side * divide_up(squares, tiling.slices);
  tiling.slices = divide_up(squares * tensor_side, tiling.rows);
  tiling.tile_outputs = tiling.slices * tiling.rows;
  tiling.threads = tiling.lanes * tiling.slices * warp_size;
  tiling.vector_spacing = 4 / std::gcd(batch.terms, 4);

  const int lines = tiling.tile_vectors + tiling.tile_outputs;
  const int deepest = 1024 * std::min(wish_or(wishes.kilobytes, 32), 52) / sizeof(float) / lines;
  tiling.depth = tensor_side * even_part(divide_up<std::int64_t>(batch.terms, tensor_side),
                                         std::clamp(deepest / tensor_side, 2, 16));
  const auto room_for = [](int count, int length, std::int64_t leading, int bytes) {
    return staging_bytes(count * chunk_stride(length, leading, pack_bytes / bytes) * bytes) / 4;
  };
  const auto [entry_lines, line_length] = batch.sums_along_lines
                                              ? std::pair(tiling.tile_outputs, tiling.depth)
                                              : std::pair(tiling.depth, tiling.tile_outputs);
  tiling.input_room = room_for(tiling.tile_vectors, tiling.depth, batch.terms, sizeof(float));
  tiling.chunk_room = tiling.input_room +
                      room_for(entry_lines, line_length, batch.leading_dimension, job.entry_bytes);
  const int chunks = batch.terms > tiling.depth ? 2 : 1;
  tiling.shared_bytes = sizeof(float) * std::max(chunks * tiling.chunk_room,
                                                 tiling.tile_vectors * tensor_sum_stride(tiling));
  // A thread adds the sums of eight terms.
  split_terms(batch, 4.0 * gpu.units, 256, std::int64_t{tensor_side} * longest_sum(job),
              tiling.depth, tiling);
  return tiling;
}

std::optional<Tiling> tensor_direct_tiling(const Job& job, Wishes wishes, const DeviceInfo& gpu) {
  const DirectedBatch& batch = job.batch;
  const bool is_real_fp32 = job.entry_bytes == sizeof(float);
  if (!is_real_fp32 || !batch.sums_along_lines || !can_load_packs(job)) {
    return std::nullopt;
  }
  Tiling tiling{.route = Route::tensor_direct, .packs = true};
  tiling.tile_vectors = batch.vectors > tensor_side ? 2 * tensor_side : tensor_side;
  tiling.slices = even_part(divide_up<std::int64_t>(batch.outputs, tensor_vectors),
                            tensor_direct_threads / warp_size);
  tiling.tile_outputs = tiling.slices * tensor_vectors;
  tiling.threads = tiling.slices * warp_size;
  const double resident =
      1.0 * gpu.units * tensor_direct_blocks * tensor_direct_threads / tiling.threads;
  // The partial sums of so many terms add about a tenth to the traffic.
  const int shortest = wishes.kilobytes > 0 ? 256 * wishes.kilobytes / tiling.tile_outputs
                                            : 20 * tiling.tile_vectors;
  split_terms(batch, 2 * resident, std::max(shortest, 1),
              std::int64_t{tensor_side} * longest_sum(job), tensor_direct_terms, tiling);
  return tiling;
}

std::optional<Tiling> tiling_for_tensor_cores(Route route, const Job& job, Wishes wishes,
                                              const DeviceInfo& gpu) {
  const bool is_small = std::int64_t{job.batch.outputs} + job.batch.terms <= 512;
  if (gpu.compute_capability < 80 || job.number_bytes != sizeof(float) || job.batch.vectors == 1 ||
      (route == Route::tensor && !is_small)) {
    return std::nullopt;
  }
  if (route == Route::tensor_direct) {
    return tensor_direct_tiling(job, wishes, gpu);
  }
  const Tiling tiling =
      (route == Route::tensor ? tensor_tiling : tensor_tiled_tiling)(job, wishes, gpu);
  if (tiling.shared_bytes <= gpu.shared_bytes_per_block) {
    return tiling;
  }
  return wishes.kilobytes > 0 ? tiling_for_tensor_cores(route, job, {}, gpu) : std::nullopt;
}

bool can_stage(const Job& job) {
  return job.batch.is_dense() && job.batch.terms <= 4096 &&
         matrix_bytes(job) + input_bytes(job) <= most_staged_bytes;
}

}  // namespace

std::optional<Tiling> make_tiling(Route route, const Job& job, Wishes wishes,
                                  const DeviceInfo& gpu) {
  if (route == Route::direct) {
    return direct_tiling(job, wishes, gpu);
  }
  if (job.by_pointers || (route == Route::staged && !can_stage(job))) {
    return std::nullopt;
  }
  if (route == Route::staged) {
    return staged_tiling(job, wishes, gpu);
  }
  return route == Route::tiled ? tiled_tiling(job, wishes, gpu)
                               : tiling_for_tensor_cores(route, job, wishes, gpu);
}

}  // namespace cometune::kernels::cuda::batch
