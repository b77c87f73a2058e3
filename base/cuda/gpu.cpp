// Finding GPUs, and the Device that stands for one.
#include "cometune/base/gpu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cometune/base/cuda/check.hpp"
#include "cometune/base/cuda/compatibility.hpp"
#include "cometune/base/cuda/cublas.hpp"
#include "cometune/base/cuda/host_transfers.hpp"
#include "cometune/base/cuda/unified_memory.hpp"
#include "cometune/base/error.hpp"

namespace cometune {
namespace {

constexpr GpuBuild this_build{.targets = COMETUNE_CUDA_CODE, .toolkit = CUDART_VERSION};

int attribute(cudaDeviceAttr which, int index) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, index), "describing the GPU");
  return value;
}

std::string cublas_version() {
  int major = 0;
  int minor = 0;
  int patch = 0;
  try {
    COMETUNE_CUBLAS(cublasGetProperty)(MAJOR_VERSION, &major);
    COMETUNE_CUBLAS(cublasGetProperty)(MINOR_VERSION, &minor);
    COMETUNE_CUBLAS(cublasGetProperty)(PATCH_LEVEL, &patch);
  } catch (const Failure& missing) {
    throw Failure(
        fmt::format("the GPU code needs cuBLAS {}, but {}", CUBLAS_VER_MAJOR, missing.what()));
  }
  return fmt::format("cuBLAS {}.{}.{}", major, minor, patch);
}

/// Throws Failure, with the remedy, if this build cannot run there.
DeviceInfo describe_usable_gpu(int index, int driver) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "describing the GPU");
  int runtime = 0;
  check(cudaRuntimeGetVersion(&runtime), "reading the runtime's version");
  const int capability = 10 * properties.major + properties.minor;
  if (const std::string objection = card_objection(this_build, driver, properties.name, capability);
      !objection.empty()) {
    throw Failure(objection);
  }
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
          .driver_version = cuda_version_text(driver),
          .runtime_version = cuda_version_text(runtime),
          .blas_version = cublas_version(),
          .runs_from_ptx = !has_machine_code(this_build, capability)};
}

struct Survey {
  std::vector<DeviceInfo> gpus;
  std::map<int, std::string> refusals;  ///< why each other GPU cannot be used, by its index
  std::string why_none;
};

Survey survey_gpus() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    cudaGetLastError();
    return {.why_none = "no NVIDIA driver is installed"};
  }
  if (std::string objection = driver_objection(this_build, driver); !objection.empty()) {
    return {.why_none = std::move(objection)};
  }
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    cudaGetLastError();
    return {.why_none = cudaGetErrorString(status)};
  }
  Survey survey;
  for (int index = 0; index < count; ++index) {
    try {
      survey.gpus.push_back(describe_usable_gpu(index, driver));
    } catch (const Failure& refusal) {
      // The other GPUs, and the CPU, can still be used.
      survey.refusals[index] = refusal.what();
    }
  }
  if (survey.gpus.empty()) {
    survey.why_none = survey.refusals.empty() ? "there is no GPU" : survey.refusals.at(0);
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
  if (survey().refusals.contains(index)) {
    throw InputError(fmt::format("cannot use cuda:{}: {}", index, survey().refusals.at(index)));
  }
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
