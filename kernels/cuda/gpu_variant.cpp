#include "cometune/kernels/cuda/gpu_variant.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "cometune/kernels/cuda/gpu_settings.hpp"
#include "cometune/kernels/cuda/rates.hpp"
#include "cometune/kernels/cuda/scheduled_plan.hpp"
#include "cometune/kernels/cuda/streaming.hpp"
#include "cometune/kernels/cuda/tiled.hpp"

namespace cometune::kernels::cuda {
namespace {

constexpr const char* stream_below = "stream_below";

struct Shares {
  Groups own;
  Groups streamed;
};

Shares share_out(const Groups& groups, std::int64_t threshold) {
  Shares shares;
  for (const Group* group : groups) {
    (group->instances < threshold ? shares.streamed : shares.own).push_back(group);
  }
  return shares;
}

std::int64_t threshold_of(const Settings& settings) {
  const auto found = settings.find(stream_below);
  return found == settings.end() ? 0 : found->second;
}

double map_seconds(const Request& request, const std::optional<SparseMap>& map) {
  if (!map) {
    return 0;
  }
  const double bytes = static_cast<double>(map->input_size + map->output_size) *
                       bytes_per_number(request.precision());
  return launch_seconds + bytes / (0.7 * memory_bytes_per_second(request.device().info()));
}

}  // namespace

Groups GpuVariant::all_groups(const Request& request, Direction direction) const {
  Groups groups;
  for (const Round& round : request.schedule(direction, fuse()).rounds) {
    for (const Group& group : round) {
      groups.push_back(&group);
    }
  }
  return groups;
}

/// Thresholds that share the groups differently and leave some to the variant's own kernel.
std::vector<std::int64_t> GpuVariant::useful_thresholds(const Request& request) const {
  std::vector<std::int64_t> thresholds{0};
  if (!shares_with_streaming()) {
    return thresholds;
  }
  const Groups groups = all_groups(request);
  std::size_t streamed = 0;
  for (const std::int64_t threshold : {2, 5, 9, 25, 49}) {
    const Shares shares = share_out(groups, threshold);
    if (shares.streamed.size() > streamed && !shares.own.empty()) {
      thresholds.push_back(threshold);
      streamed = shares.streamed.size();
    }
  }
  return thresholds;
}

std::vector<Knob> GpuVariant::knobs(const Request& request) const {
  std::vector<Knob> knobs = kernel_knobs(request);
  if (shares_with_streaming()) {
    knobs.push_back({stream_below, "groups with fewer vectors go to the streaming kernel",
                     useful_thresholds(request)});
  }
  knobs.push_back(memory_knob());
  return knobs;
}

Settings GpuVariant::default_settings(const Request& request) const {
  const Groups groups = all_groups(request);
  Settings best;
  double best_seconds = std::numeric_limits<double>::infinity();
  for (const std::int64_t threshold : useful_thresholds(request)) {
    Settings settings = kernel_defaults(request, share_out(groups, threshold).own);
    settings["memory"] = 0;
    if (!shares_with_streaming()) {
      return settings;
    }
    settings[stream_below] = threshold;
    if (!kernel_objection(request, settings).empty()) {
      return best.empty() ? settings : best;
    }
    const double seconds = predicted_seconds(request, settings);
    if (best.empty() || seconds < best_seconds) {
      best = std::move(settings);
      best_seconds = seconds;
    }
  }
  return best;
}

std::string GpuVariant::objection(const Request& request, const Settings& settings) const {
  if (std::string refusal = list_objection(request); !refusal.empty()) {
    return refusal;
  }
  const std::string refusal = settings_objection(request, knobs(request), settings);
  return refusal.empty() ? kernel_objection(request, settings) : refusal;
}

double GpuVariant::predicted_seconds(const Request& request, const Settings& settings) const {
  const Schedule& schedule = request.schedule(request.direction(), fuse());
  const Shares shares = share_out(all_groups(request), threshold_of(settings));
  const double own = shares.own.empty() ? 0 : kernel_seconds(request, settings, shares.own);
  const double streamed = shares.streamed.empty() ? 0 : streaming_seconds(request, shares.streamed);
  // Either kernel can fill the GPU, so they overlap only at their ends.
  const double products = std::max(own, streamed) + 0.95 * std::min(own, streamed);
  const double further_rounds = std::max<double>(std::ssize(schedule.rounds) - 1, 0);
  return map_seconds(request, schedule.before) + std::max(products, launch_seconds) +
         further_rounds * launch_seconds + map_seconds(request, schedule.after);
}

std::unique_ptr<Plan> GpuVariant::make_plan(const Request& request,
                                            const Settings& settings) const {
  const auto make_kernels = [this, settings,
                             has_room = std::optional<bool>()](const Assignment& round) mutable {
    // Asked on first need, so that a plan that goes one way never schedules the other.
    if (round.direction != round.request.direction() && !has_room.has_value()) {
      has_room = has_room_to_transpose(round.request, settings);
    }
    const Shares shares = share_out(round.groups, threshold_of(settings));
    Assignment part = round;
    GroupKernels kernels;
    if (!shares.own.empty()) {
      part.groups = shares.own;
      kernels.push_back(has_room.value_or(true) ? make_kernel(part, settings)
                                                : make_tiled_kernel(part));
    }
    if (!shares.streamed.empty()) {
      part.groups = shares.streamed;
      kernels.push_back(make_streaming_kernel(part));
    }
    return kernels;
  };
  return make_scheduled_plan(request, memory_of(settings), fuse(), make_kernels);
}

}  // namespace cometune::kernels::cuda
