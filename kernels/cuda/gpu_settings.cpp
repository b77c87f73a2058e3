#include "cometune/kernels/cuda/gpu_settings.hpp"

#include <fmt/format.h>

namespace cometune::kernels::cuda {
namespace {

constexpr std::int64_t largest_setting = 1 << 30;

/// The allocator refuses each buffer that exceeds what is free; this refuses the hopeless at once.
std::string unified_objection(const Request& request) {
  const Workload& workload = request.workload();
  const double needed =
      static_cast<double>(workload.matrices_size * request.matrix_number_bytes() +
                          (workload.x_size + workload.y_size) * request.vector_number_bytes());
  const auto capacity = static_cast<double>(request.device().info().memory_bytes);
  if (needed <= capacity) {
    return {};
  }
  return fmt::format("unified memory is refused: {:.3g} GB are needed and the GPU has {:.3g} GB",
                     needed / 1e9, capacity / 1e9);
}

}  // namespace

Knob memory_knob() {
  return {"memory", "how device memory is allocated", {0}, {"explicit", "unified"}};
}

std::string settings_objection(const Request& request, const std::vector<Knob>& knobs,
                               const Settings& settings) {
  if (request.device().info().kind != DeviceKind::cuda) {
    return "it runs only on a GPU";
  }
  for (const Knob& knob : knobs) {
    const auto found = settings.find(knob.name);
    if (found == settings.end()) {
      return fmt::format("{} has no value", knob.name);
    }
    if (found->second < 0 || found->second > largest_setting) {
      return fmt::format("{} cannot be {}", knob.name, found->second);
    }
    if (!knob.labels.empty() && found->second >= std::ssize(knob.labels)) {
      return fmt::format("{} has no choice number {}", knob.name, found->second);
    }
  }
  return memory_of(settings) == Memory::unified ? unified_objection(request) : "";
}

void require_aligned(const Request& request, std::initializer_list<const void*> buffers) {
  const Workload& workload = request.workload();
  for (const void* buffer : buffers) {
    if (workload.numbers == Numbers::complex && !workload.by_pointers &&
        reinterpret_cast<std::uintptr_t>(buffer) % request.vector_number_bytes() != 0) {
      throw InputError("on a GPU, a buffer of complex numbers must be aligned to the size of one");
    }
  }
}

}  // namespace cometune::kernels::cuda
