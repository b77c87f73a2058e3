#include "cometune/kernels/variant.hpp"

#include <array>
#include <mutex>
#include <optional>

#include "cometune/base/error.hpp"

namespace cometune::kernels {
namespace {

struct GemvWork final : Work {
  explicit GemvWork(Workload described) : workload(std::move(described)) {
    validate(workload);
    name = workload.name;
    flops = count_flops(workload);
    applications_per_update = workload.applications_per_update;
  }

  Workload workload;
  mutable std::mutex mutex;
  mutable std::array<std::optional<Schedule>, 4> schedules;
};

}  // namespace

Request::Request(Workload workload, std::shared_ptr<Device> device, Accuracy accuracy)
    : Task(gemv_family(), std::make_shared<GemvWork>(std::move(workload)), std::move(device),
           accuracy) {}

Request::Request(const Task& task) : Task(task) {
  COMETUNE_ASSERT(&family() == &gemv_family());
}

const Workload& Request::workload() const {
  return static_cast<const GemvWork&>(work()).workload;
}

const Schedule& Request::schedule(Direction direction, Fuse fuse) const {
  const auto& state = static_cast<const GemvWork&>(work());
  const bool fuses = fuse == Fuse::maps && (workload().before || workload().after);
  const std::lock_guard lock(state.mutex);
  auto& schedule = state.schedules[(direction == Direction::forward ? 0 : 2) + (fuses ? 1 : 0)];
  if (!schedule) {
    schedule = make_schedule(workload(), direction, fuse);
  }
  return *schedule;
}

const Variant* find_variant(std::string_view name) {
  return dynamic_cast<const Variant*>(default_registry().find(gemv_family().name(), name));
}

std::unique_ptr<Plan> make_plan(const Request& request, const Candidate& candidate) {
  require_runnable(request, candidate);
  return dynamic_cast<const Variant&>(*candidate.variant).make_plan(request, candidate.settings);
}

}  // namespace cometune::kernels
