#include "cometune/base/cuda/unified_memory.hpp"

#include <fmt/format.h>

#include "cometune/base/cuda/check.hpp"
#include "cometune/base/error.hpp"

namespace cometune {
namespace {

// CUDA 13 names a place by a struct where CUDA 12 took the device's number.
#if CUDART_VERSION >= 13000
cudaMemLocation location_of(int gpu) {
  cudaMemLocation location{};
  location.type = cudaMemLocationTypeDevice;
  location.id = gpu;
  return location;
}

cudaError_t start_prefetch(void* data, std::size_t bytes, int gpu) {
  return cudaMemPrefetchAsync(data, bytes, location_of(gpu), 0, nullptr);
}
#else
int location_of(int gpu) {
  return gpu;
}

cudaError_t start_prefetch(void* data, std::size_t bytes, int gpu) {
  return cudaMemPrefetchAsync(data, bytes, gpu, nullptr);
}
#endif

class RuntimeCalls final : public UnifiedCalls {
 public:
  explicit RuntimeCalls(Device& gpu) : gpu_(gpu) {}

  std::size_t free_bytes() override { return gpu_.free_bytes(); }

  bool migrates_pages() override {
    int concurrent = 0;
    check(cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, index()),
          "asking about unified memory");
    return concurrent != 0;
  }

  Buffer allocate(std::size_t bytes) override {
    void* data = nullptr;
    check(cudaMallocManaged(&data, bytes, cudaMemAttachGlobal), "allocating unified memory");
    return {data, [](void* owned) { cudaFree(owned); }};
  }

  void advise(void* data, std::size_t bytes, cudaMemoryAdvise advice) override {
    check(cudaMemAdvise(data, bytes, advice, location_of(index())), "advising on unified memory");
  }

  void prefetch(void* data, std::size_t bytes) override {
    check(start_prefetch(data, bytes, index()), "prefetching unified memory");
    check(cudaStreamSynchronize(nullptr), "prefetching unified memory");
  }

 private:
  int index() const { return gpu_.info().index; }

  Device& gpu_;
};

}  // namespace

Buffer allocate_unified(UnifiedCalls& calls, std::size_t bytes) {
  const std::size_t available = calls.free_bytes();
  if (bytes > available) {
    throw OutOfMemory(fmt::format(
        "unified memory is refused: {:.3g} GB are needed and the GPU has {:.3g} GB free",
        bytes / 1e9, available / 1e9));
  }
  Buffer buffer = calls.allocate(bytes);
  if (calls.migrates_pages()) {
    calls.advise(buffer.get(), bytes, cudaMemAdviseSetPreferredLocation);
    calls.advise(buffer.get(), bytes, cudaMemAdviseSetAccessedBy);
    // Only resident pages count against free memory, so the next refusal depends on this too.
    calls.prefetch(buffer.get(), bytes);
  }
  return buffer;
}

Buffer allocate_unified(Device& gpu, std::size_t bytes) {
  RuntimeCalls calls(gpu);
  return allocate_unified(calls, bytes);
}

}  // namespace cometune
