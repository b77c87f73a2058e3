#pragma once

#include <vector>

#include "cometune/kernels/cpu/group_view.hpp"
#include "cometune/kernels/variant.hpp"

namespace cometune::kernels::cpu {

/// How `cpu-packed` reads a group's matrix.
enum class Route {
  packed,    ///< from a copy in panels, made at each update
  repacked,  ///< from panels that each task makes as it goes
  streamed,  ///< in place: for a few vectors, memory sets the pace and panels gain nothing
};

/// How `cpu-packed` divides a schedule among routes, memory and threads.
struct PackedLayout {
  struct Operand {
    GroupView view;
    std::vector<Range> chunks;  ///< of columns; each is summed on its own
    Route route = Route::streamed;
    std::int64_t padded_rows = 0;
    std::int64_t place = 0;  ///< of the packed copy: chunk after chunk, each a row of panels
  };

  /// Some rows of a group for some of its instances. Tasks of a round write disjoint outputs.
  struct Task {
    std::size_t operand = 0;
    Range rows;
    Range instances;
    std::int64_t sum_stride = 0;
    double cost = 0;
  };

  /// A piece of an update: some rows of one chunk.
  struct Packing {
    std::size_t operand = 0;
    Range rows;
    Range chunk;
  };

  /// Tasks, longest first, in bundles that are each worth handing to a thread.
  struct TaskList {
    std::vector<Task> tasks;
    std::vector<Range> bundles;
  };

  /// Rows that the `repacked` route holds at a time; a multiple of every panel's height.
  static constexpr std::int64_t repacked_rows = 256;

  /// Only the forward direction keeps a packed copy, so that a plan holds the matrices once.
  PackedLayout(const Request& request, Direction direction, const Settings& settings,
               int panel_rows, int tile_vectors);

  std::vector<Operand> operands;
  std::vector<TaskList> rounds;
  std::vector<Packing> packings;
  std::int64_t packed_size = 0;
  std::int64_t scratch_size = 0;  ///< for each worker
  int workers = 1;
};

}  // namespace cometune::kernels::cpu
