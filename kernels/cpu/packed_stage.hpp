#pragma once

// The products of `cpu-packed`. A task takes some rows of a group for some of its instances:
//
//            chunk 0   chunk 1                instances
//          ┌─────────┬─────────┐            ┌───────────┐
//   task's ├─ panel ─┼─────────┤            │  chunk 0  │ gathered     ┌───────────┐  scattered
//   rows   ├─ panel ─┼─────────┤     ·      ├───────────┤ one chunk →  │   sums    │  with signs,
//          ├─────────┴─────────┤            │  chunk 1  │ at a time    └───────────┘  α and β
//          └───────────────────┘            └───────────┘
//
// One thread adds a task's chunks in order, so the bits do not depend on which thread that is.

#include <omp.h>

#include <array>
#include <type_traits>

#include "cometune/base/cpu_device.hpp"
#include "cometune/kernels/cpu/map_pass.hpp"
#include "cometune/kernels/cpu/packed_layout.hpp"
#include "cometune/kernels/cpu/staged_plan.hpp"
#include "cometune/kernels/cpu/tiles.hpp"

namespace cometune::kernels::cpu {

template <typename Number>
class PackedStage final : public ProductStage {
 public:
  PackedStage(const Request& request, Direction direction, const Settings& settings)
      : schedule_(request.schedule(direction, Fuse::maps)),
        scales_(schedule_.scales.begin(), schedule_.scales.end()),
        tiles_(tiles_for(settings)),
        layout_(request, direction, settings, tiles_.panel_rows, tiles_.tile_vectors),
        memory_(allocate_on_host(bytes())) {}

  void update_matrices(const void* matrices) override {
    matrices_ = static_cast<const Number*>(matrices);
    if (layout_.packings.empty()) {
      return;
    }
#pragma omp parallel for schedule(dynamic) num_threads(layout_.workers)
    for (const PackedLayout::Packing& packing : layout_.packings) {
      const Operand& operand = layout_.operands[packing.operand];
      pack(operand, packing.rows, packing.chunk, panels_of(operand, packing.rows, packing.chunk));
    }
  }

  void apply(const void* input, void* output, Scalars scalars) override {
    scale_ranges(schedule_.skipped, static_cast<Number*>(output), scalars.beta, layout_.workers);
    for (const PackedLayout::TaskList& round : layout_.rounds) {
#pragma omp parallel for schedule(dynamic) \
    num_threads(layout_.workers) if (round.bundles.size() > 1)
      for (const Range& bundle : round.bundles) {
        Number* scratch =
            numbers() + layout_.packed_size + omp_get_thread_num() * layout_.scratch_size;
        for (std::int64_t task = bundle.start; task < end_of(bundle); ++task) {
          run(round.tasks[task], static_cast<const Number*>(input), static_cast<Number*>(output),
              scalars, scratch);
        }
      }
      scalars.beta = 1;
    }
  }

  std::size_t bytes() const override {
    return (layout_.packed_size + layout_.workers * layout_.scratch_size) * sizeof(Number);
  }

 private:
  using Operand = PackedLayout::Operand;

  static Tiles<Number> tiles_for(const Settings& settings) {
    constexpr std::array sets{&portable_tiles, &avx2_tiles, &avx512_tiles};
    if constexpr (std::is_same_v<Number, double>) {
      return sets.at(settings.at("instructions"))->float64;
    } else {
      return sets.at(settings.at("instructions"))->float32;
    }
  }

  Number* numbers() const { return static_cast<Number*>(memory_.get()); }

  Number* panels_of(const Operand& operand, Range rows, Range chunk) const {
    return numbers() + operand.place + chunk.start * operand.padded_rows + rows.start * chunk.size;
  }

  BlockView<Number> view_of(const Block& block, Range rows, Range columns) const {
    return {matrices_ + block.offset, block.row_stride, block.column_stride, rows.size,
            columns.size};
  }

  void pack(const Operand& operand, Range rows, Range chunk, Number* panels) const {
    // The padding's sums are dropped, but stray subnormal numbers in it would be slow.
    if (const std::int64_t rest = rows.size % tiles_.panel_rows; rest != 0) {
      std::fill_n(panels + (rows.size - rest) * chunk.size, tiles_.panel_rows * chunk.size,
                  Number{0});
    }
    operand.view.for_each_block(rows, chunk, [&](const Block& block, Range part, Range columns) {
      tiles_.pack(view_of(block, part, columns), part.start, chunk.size,
                  panels + columns.start * tiles_.panel_rows);
    });
  }

  void multiply_repacked(const Operand& operand, Range rows, Range chunk, Vectors<Number> vectors,
                         Number* panels) const {
    constexpr std::int64_t step = PackedLayout::repacked_rows;
    for (std::int64_t top = 0; top < rows.size; top += step, vectors.sums += step) {
      const std::int64_t height = std::min(step, rows.size - top);
      pack(operand, {rows.start + top, height}, chunk, panels);
      tiles_.multiply(panels, divide_up(height, tiles_.panel_rows), chunk.size, vectors,
                      chunk.start > 0);
    }
  }

  void multiply_streamed(const Operand& operand, Range rows, Range chunk, Vectors<Number> vectors,
                         Number* spare) const {
    const std::int64_t size = vectors.count * vectors.sum_stride;
    Number* partial = chunk.start == 0 ? vectors.sums : spare;
    std::fill_n(partial, size, Number{0});
    operand.view.for_each_block(rows, chunk, [&](const Block& block, Range part, Range columns) {
      tiles_.stream(view_of(block, part, columns),
                    {vectors.inputs + columns.start, partial + part.start, vectors.sum_stride,
                     vectors.count});
    });
    if (chunk.start > 0) {
#pragma omp simd
      for (std::int64_t index = 0; index < size; ++index) {
        vectors.sums[index] += partial[index];
      }
    }
  }

  void run(const PackedLayout::Task& task, const Number* input, Number* output, Scalars scalars,
           Number* scratch) const {
    const Operand& operand = layout_.operands[task.operand];
    const std::int64_t count = task.instances.size;
    const Vectors<Number> vectors{scratch, scratch + count * input_stride, task.sum_stride, count};
    Number* spare = vectors.sums + count * task.sum_stride;
    for (const Range chunk : operand.chunks) {
      for (std::int64_t index = 0; index < count; ++index) {
        operand.view.gather(input, task.instances.start + index, chunk,
                            scratch + index * input_stride);
      }
      if (operand.route == Route::packed) {
        tiles_.multiply(panels_of(operand, task.rows, chunk),
                        divide_up(task.rows.size, tiles_.panel_rows), chunk.size, vectors,
                        chunk.start > 0);
      } else if (operand.route == Route::repacked) {
        multiply_repacked(operand, task.rows, chunk, vectors, spare);
      } else {
        multiply_streamed(operand, task.rows, chunk, vectors, spare);
      }
    }
    for (std::int64_t index = 0; index < count; ++index) {
      operand.view.template scatter<Number>(vectors.sums + index * task.sum_stride,
                                            task.instances.start + index, task.rows, scales_.data(),
                                            scalars.alpha, scalars.beta, output);
    }
  }

  const Schedule& schedule_;
  std::vector<Number> scales_;
  Tiles<Number> tiles_;
  PackedLayout layout_;
  Buffer memory_;  ///< the packed matrices, then each worker's scratch
  const Number* matrices_ = nullptr;
};

}  // namespace cometune::kernels::cpu
