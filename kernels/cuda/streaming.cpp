// The `streaming` variant: how groups are cut into tasks, and what that costs.
#include "cometune/kernels/cuda/streaming.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cometune/kernels/cuda/gpu_variant.hpp"
#include "cometune/kernels/cuda/rates.hpp"
#include "cometune/kernels/cuda/streaming_kernel.hpp"

namespace cometune::kernels::cuda {
namespace {

constexpr std::array<std::int64_t, 6> lane_choices{4, 8, 16, 32, 64, 128};

/// A longer running sum in FP32 would drop enough small terms to bias the result.
constexpr std::int64_t longest_sum = 400;

/// The shape of every thread block.
struct Team {
  Precision precision;
  std::int64_t lanes;
  int threads;
};

/// Small matrices get small blocks, of which more run at once.
Team team_for(const Groups& groups, std::int64_t lanes, Precision precision) {
  constexpr int loads_per_thread = 8;
  std::int64_t largest = 1;
  for (const Group* group : groups) {
    for (const std::int64_t size : group->row_sizes) {
      largest = std::max(largest, divide_up(size, pack_size(precision)) * group->columns());
    }
  }
  const std::int64_t threads = round_up(divide_up(largest, loads_per_thread), streaming_warp);
  return {precision, lanes,
          static_cast<int>(std::min<std::int64_t>(threads, most_streaming_threads))};
}

/// The rows of a forward task: the segment is cut evenly, at whole 64 bytes.
int rows_per_task(const Group& group, int segment_rows, const Team& team) {
  const int pack = pack_size(team.precision);
  const std::int64_t least_slices =
      team.precision == Precision::float32
          ? std::max<std::int64_t>(divide_up(group.columns(), longest_sum), 1)
          : 1;
  const std::int64_t lanes = std::clamp<std::int64_t>(team.threads / least_slices, 1, team.lanes);
  const auto most = static_cast<int>(lanes * pack);
  const int even = divide_up(segment_rows, std::max(divide_up(segment_rows, most), 1));
  return std::clamp(round_up(even, 4 * pack), 1, most);
}

int vectors_per_task(const Group& group) {
  const std::int64_t instances = std::max<std::int64_t>(group.instances, 1);
  return static_cast<int>(divide_up(instances, divide_up(instances, most_streaming_vectors)));
}

int most_vectors_per_task(const Groups& groups) {
  int most = 1;
  for (const Group* group : groups) {
    most = std::max(most, vectors_per_task(*group));
  }
  return most;
}

/// Tasks that read the same rows are neighbours, so all but the first find them in the cache.
std::vector<StreamingTask> make_tasks(const Assignment& assignment, const Team& team) {
  std::vector<StreamingTask> tasks;
  for (int index = 0; index < std::ssize(assignment.groups); ++index) {
    const Group& group = *assignment.groups[index];
    const std::int64_t vectors = vectors_per_task(group);
    for (int segment = 0; segment < std::ssize(group.row_sizes); ++segment) {
      const int size = group.row_sizes[segment];
      const int step = assignment.direction == Direction::forward
                           ? rows_per_task(group, size, team)
                           : team.threads / streaming_warp * transposed_rows_per_warp;
      for (int left = size; left > 0; left -= step) {
        const int rows = std::min(left, step);
        for (std::int64_t first = 0; first < group.instances; first += vectors) {
          tasks.push_back(
              {.first_instance = first,
               .group = index,
               .row_segment = segment,
               .first_row = size - left,
               .rows = rows,
               .vectors = static_cast<int>(std::min(vectors, group.instances - first))});
        }
      }
    }
  }
  return tasks;
}

class StreamingKernel final : public GroupKernel {
 public:
  StreamingKernel(Assignment assignment, std::int64_t lanes) {
    // The longest tasks start first, and short ones fill the end.
    std::ranges::stable_sort(assignment.groups, std::greater{}, &Group::columns);
    const Team team = team_for(assignment.groups, lanes, assignment.request.precision());
    const std::vector<StreamingTask> tasks = make_tasks(assignment, team);
    launch_ = {.table = upload_groups(assignment),
               .tasks = assignment.workspace.copy_of(tasks),
               .task_count = tasks.size(),
               .threads = team.threads,
               .vectors = most_vectors_per_task(assignment.groups),
               .direction = assignment.direction,
               .precision = assignment.request.precision()};
  }

  void update(const void* matrices, cudaStream_t /*stream*/) override { matrices_ = matrices; }

  void apply(const Operands& operands, cudaStream_t stream) override {
    launch_streaming(launch_, matrices_, operands, stream);
  }

 private:
  StreamingLaunch launch_{};
  const void* matrices_ = nullptr;
};

/// The largest of four times: memory, cache, arithmetic, and the chains of waits for loads.
double seconds_with(const Request& request, const Groups& groups, std::int64_t lanes) {
  constexpr double wait_seconds = 0.6e-6;

  const DeviceInfo& gpu = request.device().info();
  const Precision precision = request.precision();
  const Team team = team_for(groups, lanes, precision);
  const int blocks_per_unit = 3 * most_streaming_threads / team.threads;
  const int vectors = compiled_vectors(most_vectors_per_task(groups));
  const int batch = vectors == most_streaming_vectors ? 4 : 8;
  const auto number_bytes = static_cast<double>(bytes_per_number(precision));
  double bytes = 0;
  double cached_bytes = 0;
  double flops = 0;
  double all_waits = 0;
  double most_waits = 0;
  for (const Group* group : groups) {
    const auto passes = static_cast<double>(divide_up(group->instances, vectors_per_task(*group)));
    // Adding up the threads' sums costs as much as this many columns. Transposed, a whole warp
    // shares each sum.
    const double columns_worth = request.direction() == Direction::forward
                                     ? group->columns() + 56
                                     : 1.75 * group->columns() + 480;
    flops += 2 * passes * vectors * group->rows() * columns_worth;
    for (const int size : group->row_sizes) {
      const int rows = rows_per_task(*group, size, team);
      const int slices = team.threads / divide_up(rows, pack_size(precision));
      // Where a column is cut, both tasks fetch the memory around the cut.
      const double overlap = rows < size ? 1.01 + 20 / (rows * number_bytes) : 1;
      const double segment_bytes = overlap * size * group->columns() * number_bytes;
      bytes += segment_bytes;
      cached_bytes += passes * segment_bytes;
      double waits = 3;
      for (const int columns : group->column_sizes) {
        waits += 1.5 + divide_up(columns, slices * batch);
      }
      all_waits += waits * passes * divide_up(size, rows);
      most_waits = std::max(most_waits, waits);
    }
  }
  bytes += totals_of(groups).vector_numbers * number_bytes;
  const double bandwidth = memory_bytes_per_second(gpu);
  const double busy = std::max({bytes / bandwidth, cached_bytes / (1.55 * bandwidth),
                                flops / (0.3 * peak_flops(gpu, precision)),
                                wait_seconds * all_waits / (blocks_per_unit * gpu.units)});
  // The last tasks run on a GPU that is no longer full.
  const double longest = wait_seconds * most_waits;
  return launch_seconds + std::max(busy, longest) + 0.4 * std::min(busy, longest);
}

std::int64_t best_lanes(const Request& request, const Groups& groups) {
  return std::ranges::min(lane_choices, {},
                          [&](std::int64_t lanes) { return seconds_with(request, groups, lanes); });
}

class Streaming final : public GpuVariant {
 public:
  VariantInfo info() const override {
    return {.name = "streaming",
            .device = DeviceKind::cuda,
            .summary = "reads each matrix in place, once for up to eight vectors"};
  }

 private:
  std::vector<Knob> kernel_knobs(const Request& /*request*/) const override {
    return {{"lanes",
             "most threads down a column, with 16 bytes each",
             {lane_choices.begin(), lane_choices.end()}}};
  }

  Settings kernel_defaults(const Request& request, const Groups& groups) const override {
    return {{"lanes", best_lanes(request, groups)}};
  }

  std::string kernel_objection(const Request& /*request*/,
                               const Settings& settings) const override {
    const std::int64_t lanes = settings.at("lanes");
    return lanes >= 1 && lanes <= most_streaming_threads
               ? ""
               : fmt::format("lanes must be from 1 to {}", most_streaming_threads);
  }

  double kernel_seconds(const Request& request, const Settings& settings,
                        const Groups& groups) const override {
    return seconds_with(request, groups, settings.at("lanes"));
  }

  std::unique_ptr<GroupKernel> make_kernel(const Assignment& assignment,
                                           const Settings& settings) const override {
    return std::make_unique<StreamingKernel>(assignment, settings.at("lanes"));
  }
};

}  // namespace

const Variant* streaming_variant() {
  static const Streaming variant;
  return &variant;
}

std::unique_ptr<GroupKernel> make_streaming_kernel(const Assignment& assignment) {
  return std::make_unique<StreamingKernel>(assignment,
                                           best_lanes(assignment.request, assignment.groups));
}

double streaming_seconds(const Request& request, const Groups& groups) {
  return seconds_with(request, groups, best_lanes(request, groups));
}

}  // namespace cometune::kernels::cuda
