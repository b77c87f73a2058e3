#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cometune {

enum class DeviceKind { cpu, cuda };

/// How a GPU allocation is made. The CPU has only `explicit_copies`.
enum class Memory { explicit_copies, unified };

/// A cudaStream_t, or null for the default stream. The CPU ignores it and finishes each call.
using Stream = void*;

struct DeviceInfo {
  DeviceKind kind = DeviceKind::cpu;
  int index = 0;               ///< which GPU
  std::string name;            ///< the card's or the processor's model
  int units = 0;               ///< multiprocessors, or CPU threads in use
  int compute_capability = 0;  ///< 90 for Hopper; 0 on the CPU
  std::size_t memory_bytes = 0;
  std::size_t cache_bytes = 0;             ///< the last-level cache
  std::size_t shared_bytes_per_block = 0;  ///< with opt-in; 0 on the CPU
  double clock_hertz = 0;                  ///< 0 where unknown
  double peak_bytes_per_second = 0;        ///< theoretical; 0 where unknown
  std::string instruction_set;             ///< "avx512", "avx2", "portable", "sm_90", ...
  std::string driver_version;              ///< empty on the CPU
  std::string runtime_version;             ///< CUDA's; empty on the CPU
  std::string blas_version;                ///< cuBLAS', or OpenBLAS' with the core it picked
  bool runs_from_ptx = false;              ///< the build has no machine code for this GPU
};

/// Owns memory on a device.
using Buffer = std::unique_ptr<void, void (*)(void*)>;

/// Where plans run. Errors of the device are thrown as Failure or OutOfMemory.
class Device {
 public:
  virtual ~Device() = default;

  virtual const DeviceInfo& info() const = 0;
  virtual std::size_t free_bytes() const = 0;

  /// Uninitialised memory, aligned to 256 bytes.
  virtual Buffer allocate(std::size_t bytes, Memory memory = Memory::explicit_copies) = 0;

  /// These four are ordered with the default stream; `download` returns when the data is there.
  virtual void upload(void* to, const void* from_host, std::size_t bytes) = 0;
  virtual void download(void* to_host, const void* from, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(void* to, unsigned char byte, std::size_t bytes) = 0;

  /// Waits for all work on the device, and reports any error it met.
  virtual void synchronize() = 0;
};

/// Opens "cpu", "cuda" or "cuda:N"; an empty name means the GPU if there is one, else the CPU.
/// Throws InputError for another name or a GPU that is not there.
std::shared_ptr<Device> open_device(std::string_view name = {});

/// The usable GPUs: none in a build without CUDA or on a machine without a driver.
std::vector<DeviceInfo> list_gpus();

/// Why `list_gpus` is empty, for telling the user; empty if it is not.
std::string why_no_gpu();

}  // namespace cometune
