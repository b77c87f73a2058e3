#include "cometune/base/cpu_device.hpp"

#include <cblas.h>
#include <fmt/format.h>
#include <omp.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "cometune/base/error.hpp"
#include "cometune/base/free_memory.hpp"

namespace cometune {
namespace {

/// What follows "key:" in /proc/cpuinfo; empty if there is no such line.
std::string processor_field(std::string_view key) {
  std::ifstream stream("/proc/cpuinfo");
  for (std::string line; std::getline(stream, line);) {
    if (line.starts_with(key)) {
      const std::size_t start = line.find_first_not_of(": \t", line.find(':'));
      return start == std::string::npos ? "" : line.substr(start);
    }
  }
  return "";
}

std::string openblas_description() {
  std::string library;
  std::string version;
  std::istringstream(openblas_get_config()) >> library >> version;
  constexpr std::array threading{"serial", "pthreads", "OpenMP"};
  return fmt::format("{} {} ({} core, {})", library, version, openblas_get_corename(),
                     threading.at(openblas_get_parallel()));
}

class Cpu final : public Device {
 public:
  Cpu() {
    constexpr std::array instruction_sets{"portable", "avx2", "avx512"};
    info_.name = processor_field("model name");
    if (info_.name.empty()) {
      info_.name = "CPU";
    }
    info_.units = omp_get_max_threads();
    info_.memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    info_.cache_bytes =
        std::max({sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), 0L});
    info_.clock_hertz = 1e6 * std::strtod(processor_field("cpu MHz").c_str(), nullptr);
    info_.instruction_set = instruction_sets.at(static_cast<int>(widest_instruction_set()));
    info_.blas_version = openblas_description();
  }

  const DeviceInfo& info() const override { return info_; }

  std::size_t free_bytes() const override { return free_memory(); }

  Buffer allocate(std::size_t bytes, Memory memory) override {
    if (memory != Memory::explicit_copies) {
      throw InputError("unified memory needs a GPU; on the CPU use explicit memory");
    }
    return allocate_on_host(bytes);
  }

  void upload(void* to, const void* from_host, std::size_t bytes) override {
    copy(to, from_host, bytes);
  }

  void download(void* to_host, const void* from, std::size_t bytes) override {
    copy(to_host, from, bytes);
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    in_pieces(bytes, [&](std::size_t start, std::size_t size) {
      std::memcpy(static_cast<char*>(to) + start, static_cast<const char*>(from) + start, size);
    });
  }

  void fill(void* to, unsigned char byte, std::size_t bytes) override {
    in_pieces(bytes, [&](std::size_t start, std::size_t size) {
      std::memset(static_cast<char*>(to) + start, byte, size);
    });
  }

  void synchronize() override {}

 private:
  /// One thread cannot fill the memory bus, and would put every page in its own NUMA node.
  template <typename Work>
  void in_pieces(std::size_t bytes, const Work& work) const {
    constexpr std::size_t smallest_piece = 1 << 20;
    const std::size_t piece = std::max(smallest_piece, bytes / info_.units + 1);
#pragma omp parallel for num_threads(info_.units) if (bytes > piece)
    for (std::size_t start = 0; start < bytes; start += piece) {
      work(start, std::min(piece, bytes - start));
    }
  }

  DeviceInfo info_;
};

}  // namespace

std::shared_ptr<Device> open_cpu() {
  return std::make_shared<Cpu>();
}

Buffer allocate_on_host(std::size_t bytes) {
  // Streaming through gigabytes of matrices in 4 KiB pages is bound by TLB misses.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const bool large = bytes >= 2 * huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? huge_page : 256, std::max<std::size_t>(bytes, 1)) != 0) {
    throw OutOfMemory(fmt::format("cannot allocate {:.3g} GB of main memory", 1e-9 * bytes));
  }
  if (large) {
    madvise(memory, bytes, MADV_HUGEPAGE);
  }
  return {memory, std::free};
}

InstructionSet widest_instruction_set() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl")) {
    return InstructionSet::avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return InstructionSet::avx2;
  }
#endif
  return InstructionSet::portable;
}

}  // namespace cometune
