#include "cometune/kernels/variant.hpp"

#include <array>
#include <mutex>

#include "cometune/kernels/error.hpp"

namespace cometune::kernels {

struct Request::State {
  Workload workload;
  std::shared_ptr<Device> device;
  Accuracy accuracy = Accuracy::fp64;
  std::mutex mutex;
  std::array<std::optional<Schedule>, 4> schedules;
};

Request::Request(Workload workload, std::shared_ptr<Device> device, Accuracy accuracy)
    : state_(std::make_shared<State>()) {
  COMETUNE_ASSERT(device != nullptr);
  validate(workload);
  state_->workload = std::move(workload);
  state_->device = std::move(device);
  state_->accuracy = accuracy;
}

const Workload& Request::workload() const {
  return state_->workload;
}

Device& Request::device() const {
  return *state_->device;
}

Accuracy Request::accuracy() const {
  return state_->accuracy;
}

const Schedule& Request::schedule(Direction direction, Fuse fuse) const {
  const bool fuses = fuse == Fuse::maps && (workload().before || workload().after);
  const std::lock_guard lock(state_->mutex);
  auto& schedule = state_->schedules[(direction == Direction::forward ? 0 : 2) + (fuses ? 1 : 0)];
  if (!schedule) {
    schedule = make_schedule(workload(), direction, fuse);
  }
  return *schedule;
}

Memory memory_of(const Settings& settings) {
  const auto knob = settings.find("memory");
  return knob != settings.end() && knob->second == 1 ? Memory::unified : Memory::explicit_copies;
}

}  // namespace cometune::kernels
