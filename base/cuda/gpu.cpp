// Finding GPUs, and the Device that stands for one.
#include "cometune/base/gpu.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cometune/base/cuda/check.hpp"
#include "cometune/base/cuda/cublas.hpp"
#include "cometune/base/cuda/host_transfers.hpp"
#include "cometune/base/cuda/unified_memory.hpp"
#include "cometune/base/error.hpp"

namespace cometune {
namespace {

constexpr int oldest_compute_capability = 75;

int attribute(cudaDeviceAttr which, int index) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, index), "describing the GPU");
  return value;
}

/// CUDA writes version 13.0 as 13000.
std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string cublas_version() {
  int major = 0;
  int minor = 0;
  int patch = 0;
  COMETUNE_CUBLAS(cublasGetProperty)(MAJOR_VERSION, &major);
  COMETUNE_CUBLAS(cublasGetProperty)(MINOR_VERSION, &minor);
  COMETUNE_CUBLAS(cublasGetProperty)(PATCH_LEVEL, &patch);
  return fmt::format("cuBLAS {}.{}.{}", major, minor, patch);
}

DeviceInfo describe_gpu(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "describing the GPU");
  int driver = 0;
  int runtime = 0;
  check(cudaDriverGetVersion(&driver), "reading the driver's version");
  check(cudaRuntimeGetVersion(&runtime), "reading the runtime's version");
  const int capability = 10 * properties.major + properties.minor;
  // Clocks are given in kHz, and memory moves data on both edges of its clock.
  const double transfers_per_second = 2e3 * attribute(cudaDevAttrMemoryClockRate, index);
  return {.kind = DeviceKind::cuda,
          .index = index,
          .name = properties.name,
          .units = properties.multiProcessorCount,
          .compute_capability = capability,
          .memory_bytes = properties.totalGlobalMem,
          .cache_bytes = static_cast<std::size_t>(properties.l2CacheSize),
          .shared_bytes_per_block = properties.sharedMemPerBlockOptin,
          .clock_hertz = 1e3 * attribute(cudaDevAttrClockRate, index),
          .peak_bytes_per_second = transfers_per_second * properties.memoryBusWidth / 8,
          .instruction_set = fmt::format("sm_{}", capability),
          .driver_version = version_text(driver),
          .runtime_version = version_text(runtime),
          .blas_version = cublas_version()};
}

struct Survey {
  std::vector<DeviceInfo> gpus;
  std::string why_none;
};

Survey survey_gpus() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    cudaGetLastError();
    return {.why_none = "no NVIDIA driver is installed"};
  }
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    cudaGetLastError();
    return {.why_none = cudaGetErrorString(status)};
  }
  Survey survey;
  for (int index = 0; index < count; ++index) {
    DeviceInfo info = describe_gpu(index);
    if (info.compute_capability >= oldest_compute_capability) {
      survey.gpus.push_back(std::move(info));
    }
  }
  if (survey.gpus.empty()) {
    survey.why_none = "no GPU has compute capability 7.5 (Turing) or later";
  }
  return survey;
}

const Survey& survey() {
  static const Survey found = survey_gpus();
  return found;
}

class Gpu final : public Device {
 public:
  explicit Gpu(DeviceInfo info) : info_(std::move(info)) { select(); }

  const DeviceInfo& info() const override { return info_; }

  std::size_t free_bytes() const override {
    select();
    std::size_t available = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&available, &total), "asking for the free memory");
    return available;
  }

  Buffer allocate(std::size_t bytes, Memory memory) override {
    select();
    bytes = std::max<std::size_t>(bytes, 1);
    if (memory == Memory::unified) {
      return allocate_unified(*this, bytes);
    }
    void* data = nullptr;
    check(cudaMalloc(&data, bytes), fmt::format("allocating {:.3g} GB", bytes / 1e9));
    return {data, [](void* owned) { cudaFree(owned); }};
  }

  void upload(void* to, const void* from_host, std::size_t bytes) override {
    select();
    transfers_.upload(to, from_host, bytes);
  }

  void download(void* to_host, const void* from, std::size_t bytes) override {
    select();
    transfers_.download(to_host, from, bytes);
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    select();
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, nullptr), "copying on the GPU");
  }

  void fill(void* to, unsigned char byte, std::size_t bytes) override {
    select();
    check(cudaMemsetAsync(to, byte, bytes, nullptr), "filling GPU memory");
  }

  void synchronize() override {
    select();
    check(cudaDeviceSynchronize(), "waiting for the GPU");
  }

 private:
  void select() const { check(cudaSetDevice(info_.index), "selecting the GPU"); }

  DeviceInfo info_;
  HostTransfers transfers_;
};

}  // namespace

std::shared_ptr<Device> open_gpu(int index) {
  std::string present;
  for (const DeviceInfo& info : survey().gpus) {
    if (info.index == index) {
      return std::make_shared<Gpu>(info);
    }
    present += fmt::format("{} cuda:{} ({})", present.empty() ? "this machine has" : ",",
                           info.index, info.name);
  }
  throw InputError(
      fmt::format("cannot use cuda:{}: {}", index, present.empty() ? why_no_gpu() : present));
}

std::vector<DeviceInfo> list_gpus() {
  return survey().gpus;
}

std::string why_no_gpu() {
  return survey().why_none;
}

}  // namespace cometune
