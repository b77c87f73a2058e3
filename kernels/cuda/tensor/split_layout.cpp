#include "cometune/kernels/cuda/tensor/split_layout.hpp"

#include <algorithm>
#include <map>

#include "cometune/kernels/cuda/tensor/tiling.hpp"

namespace cometune::kernels::cuda::tensor {
namespace {

/// Cuts a run of columns into chunks of nearly equal length: a short one would stall the pipeline.
void cut_run(Chunk run, int most_steps, std::vector<Chunk>& chunks) {
  const std::int64_t steps = run.steps();
  const std::int64_t count = divide_up(steps, most_steps);
  for (std::int64_t chunk = 0; chunk < count; ++chunk) {
    const auto first = static_cast<int>(chunk * steps / count);
    const std::int64_t end = (chunk + 1) * steps / count * step_columns;
    const auto last_column = static_cast<int>(std::min<std::int64_t>(end, run.columns));
    chunks.push_back({.segment = run.segment,
                      .first_column = run.first_column + first * step_columns,
                      .columns = last_column - first * step_columns,
                      .steps_before = run.steps_before + first});
  }
}

/// A chunk's numbers share a scale, so it crosses neither the end of a segment nor a seam.
void append_chunks(const Group& group, int most_steps, std::vector<Chunk>& chunks) {
  auto seam = group.seams.begin();
  std::int64_t segment_start = 0;
  Chunk run;
  for (const int size : group.column_sizes) {
    for (run.first_column = 0; run.first_column < size; run.first_column += run.columns) {
      const bool has_seam = seam != group.seams.end() && *seam < segment_start + size;
      const int end = has_seam ? static_cast<int>(*seam++ - segment_start) : size;
      run.columns = end - run.first_column;
      cut_run(run, most_steps, chunks);
      run.steps_before += run.steps();
    }
    segment_start += size;
    ++run.segment;
  }
}

/// Returns the new panel's offset.
std::int64_t append_panel(const SplitTile& tile, int lines, int steps, int parts, Panels& panels) {
  const int padded = padded_lines(lines);
  panels.list.push_back({tile.tile, panels.bytes, tile.first_chunk, tile.chunks});
  panels.bytes += std::int64_t{tile.chunks} * scale_bytes(padded) +
                  std::int64_t{steps} * step_bytes(padded, parts);
  panels.most_strips =
      std::max(panels.most_strips, std::int64_t{tile.chunks} * (padded / strip_lines));
  return panels.list.back().offset;
}

}  // namespace

std::int64_t SplitLayout::bytes() const {
  const std::size_t lists = chunks.size() * sizeof(Chunk) + tiles.size() * sizeof(SplitTile) +
                            (matrices.list.size() + vectors.list.size()) * sizeof(Panel);
  return matrices.bytes + vectors.bytes + static_cast<std::int64_t>(lists);
}

SplitLayout lay_out(const Groups& groups, SplitShape shape) {
  SplitLayout layout;
  std::vector<int> first_chunks{0};
  for (const Group* group : groups) {
    append_chunks(*group, shape.steps, layout.chunks);
    first_chunks.push_back(static_cast<int>(layout.chunks.size()));
  }

  // The current group's panels, by their first row and by their first instance.
  std::map<std::pair<int, int>, std::int64_t> matrix_offsets;
  std::map<std::int64_t, std::int64_t> vector_offsets;
  for (const Tile& tile : cut_into_tiles(groups, {split_tile_rows, shape.vectors, line_multiple})) {
    if (!layout.tiles.empty() && layout.tiles.back().tile.group != tile.group) {
      matrix_offsets.clear();
      vector_offsets.clear();
    }
    const int first = first_chunks[tile.group];
    const int end = first_chunks[tile.group + 1];
    const int steps = layout.chunks[end - 1].steps_before + layout.chunks[end - 1].steps();
    SplitTile split{.tile = tile, .first_chunk = first, .chunks = end - first};

    const std::pair row{tile.first_row.segment, tile.first_row.row};
    if (!matrix_offsets.contains(row)) {
      matrix_offsets[row] = append_panel(split, tile.rows, steps, shape.parts, layout.matrices);
    }
    if (!vector_offsets.contains(tile.first_instance)) {
      vector_offsets[tile.first_instance] =
          append_panel(split, tile.instances, steps, shape.parts, layout.vectors);
    }
    split.matrix_offset = matrix_offsets[row];
    split.vector_offset = vector_offsets[tile.first_instance];
    layout.tiles.push_back(split);
  }
  return layout;
}

}  // namespace cometune::kernels::cuda::tensor
