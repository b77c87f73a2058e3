// The back end of a build without CUDA, in which every device is the CPU.
#include "cometune/base/error.hpp"
#include "cometune/bindings/c/gpu.hpp"
#include "cometune/bindings/c/spaced_vectors.hpp"

namespace cometune::bindings {

void DeviceScope::enter(int /*index*/) {
  COMETUNE_ASSERT(!is_gpu_);
}

void DeviceScope::leave() const {}

std::shared_ptr<Device> open_device_aside(const char* name) {
  return open_device(name == nullptr ? "" : name);
}

Queue queue_of(const Device& /*device*/, Stream /*stream*/) {
  return {};
}

std::weak_ptr<void> token_of_graph(Stream /*stream*/) {
  return {};
}

void wait_for(const Device& /*device*/, Stream /*stream*/) {}

template <class Step>
void run_on_gpu(const Step& /*step*/, Stream /*stream*/) {
  COMETUNE_ASSERT(false);
}

template void run_on_gpu(const Addition<float>&, Stream);
template void run_on_gpu(const Addition<double>&, Stream);
template void run_on_gpu(const Pointing<float>&, Stream);
template void run_on_gpu(const Pointing<double>&, Stream);

}  // namespace cometune::bindings
