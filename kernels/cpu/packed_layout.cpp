#include "cometune/kernels/cpu/packed_layout.hpp"

#include <algorithm>

#include "cometune/kernels/cpu/tiles.hpp"

namespace cometune::kernels::cpu {
namespace {

/// Costs count multiply-adds. Reading a matrix entry from memory is worth about this many.
constexpr double entry_cost = 8;

/// A few microseconds: less is not worth a thread's attention.
constexpr double least_bundle_cost = 200'000;

/// Whole cache lines in either precision.
constexpr std::int64_t alignment = 16;

double cost_of(std::int64_t rows, std::int64_t columns, std::int64_t instances) {
  return static_cast<double>(rows) * static_cast<double>(columns) * (instances + entry_cost);
}

/// Longest first, with the last quarter of the work cut finer, so that the threads end together.
void order_for_threads(std::vector<PackedLayout::Task>& tasks, double total_cost, int panel_rows) {
  std::ranges::stable_sort(tasks, std::greater{}, &PackedLayout::Task::cost);
  std::vector<PackedLayout::Task> pieces;
  for (double cut = 0; !tasks.empty() && cut < total_cost / 4; tasks.pop_back()) {
    const PackedLayout::Task& task = tasks.back();
    cut += task.cost;
    const std::int64_t height = std::max<std::int64_t>(task.rows.size / 4 + panel_rows, 256);
    for (const Range rows : even_ranges(task.rows.size, height, panel_rows)) {
      PackedLayout::Task& piece = pieces.emplace_back(task);
      piece.rows = {task.rows.start + rows.start, rows.size};
      piece.cost *= static_cast<double>(rows.size) / static_cast<double>(task.rows.size);
    }
  }
  std::ranges::stable_sort(pieces, std::greater{}, &PackedLayout::Task::cost);
  tasks.insert(tasks.end(), pieces.begin(), pieces.end());
}

std::vector<Range> bundle(const std::vector<PackedLayout::Task>& tasks) {
  std::vector<Range> bundles;
  double cost = least_bundle_cost;
  for (std::int64_t index = 0; index < std::ssize(tasks); ++index) {
    if (cost >= least_bundle_cost) {
      bundles.push_back({index, 0});
      cost = 0;
    }
    ++bundles.back().size;
    cost += tasks[index].cost;
  }
  return bundles;
}

}  // namespace

PackedLayout::PackedLayout(const Request& request, Direction direction, const Settings& settings,
                           int panel_rows, int tile_vectors) {
  const std::int64_t threads = settings.at("threads");
  const bool may_pack = direction == request.direction() && settings.at("pack") == 1;
  // Padding, or a matrix that sits in several groups, must not swell the copy.
  const std::int64_t packed_limit = request.workload().matrices_size * 6 / 5;

  const auto add_operand = [&](const Group& group) {
    Operand& operand = operands.emplace_back(
        Operand{GroupView(group), even_ranges(group.columns(), settings.at("depth"), 4)});
    operand.padded_rows = round_up(group.rows(), panel_rows);
    if (group.instances <= settings.at("stream")) {
      return;
    }
    operand.route = Route::repacked;
    const std::int64_t size = round_up(operand.padded_rows * group.columns(), alignment);
    if (may_pack && packed_size + size <= packed_limit) {
      operand.route = Route::packed;
      operand.place = packed_size;
      packed_size += size;
      for (const Range chunk : operand.chunks) {
        for (const Range rows : even_ranges(group.rows(), 2048, panel_rows)) {
          packings.push_back({operands.size() - 1, rows, chunk});
        }
      }
    }
  };

  const auto add_tasks = [&](const Group& group, double task_cost, std::vector<Task>& tasks) {
    // Each cut of the rows gathers the inputs again, and each cut of the instances reads the
    // matrix again, so a task shrinks on both sides in turn.
    std::int64_t height = std::min(settings.at("rows"), round_up(group.rows(), panel_rows));
    std::int64_t width = std::min(settings.at("vectors"), round_up(group.instances, tile_vectors));
    while (cost_of(height, group.columns(), std::min(width, group.instances)) > task_cost &&
           height > 64) {
      if (height < 8 * width && width > 4 * tile_vectors) {
        width = round_up(width / 2, tile_vectors);
      } else {
        height = round_up(height / 2, panel_rows);
      }
    }
    const Operand& operand = operands.back();
    for (const Range rows : even_ranges(group.rows(), height, panel_rows)) {
      for (const Range instances : even_ranges(group.instances, width, tile_vectors)) {
        // An odd number of cache lines spreads the vectors' sums over the cache's sets.
        const std::int64_t stride = round_up(rows.size, 2 * alignment) + alignment;
        tasks.push_back({operands.size() - 1, rows, instances, stride,
                         cost_of(rows.size, group.columns(), instances.size)});
        std::int64_t size = (input_stride + stride) * instances.size;
        if (operand.route == Route::streamed) {
          size += stride * instances.size;
        } else if (operand.route == Route::repacked) {
          size += std::min(stride, repacked_rows) * std::min(group.columns(), settings.at("depth"));
        }
        scratch_size = std::max(scratch_size, size);
      }
    }
  };

  for (const Round& round : request.schedule(direction, Fuse::maps).rounds) {
    double cost = 0;
    for (const Group& group : round) {
      cost += cost_of(group.rows(), group.columns(), group.instances);
    }
    const double task_cost =
        threads == 1 ? 2 * cost : std::max(cost / (4 * threads), least_bundle_cost);
    TaskList& list = rounds.emplace_back();
    for (const Group& group : round) {
      add_operand(group);
      add_tasks(group, task_cost, list.tasks);
    }
    if (threads > 1) {
      order_for_threads(list.tasks, cost, panel_rows);
    }
    list.bundles = bundle(list.tasks);
    if (list.bundles.size() > 1) {
      workers = static_cast<int>(threads);
    }
  }
}

}  // namespace cometune::kernels::cpu
