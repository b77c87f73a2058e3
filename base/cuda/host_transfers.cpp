#include "cometune/base/cuda/host_transfers.hpp"

#include <omp.h>

#include <algorithm>
#include <cstring>

#include "cometune/base/cuda/check.hpp"

namespace cometune {
namespace {

/// Pinning takes about a millisecond for each megabyte, so the buffer is small.
constexpr std::size_t half_bytes = 2 << 20;

/// A shorter copy has too few pieces to overlap.
constexpr std::size_t fewest_staged_bytes = 2 * half_bytes;

constexpr int most_copying_threads = 8;

void copy_on_threads(std::byte* to, const std::byte* from, std::size_t bytes) {
  const int threads = std::min(most_copying_threads, omp_get_max_threads());
#pragma omp parallel for num_threads(threads)
  for (int thread = 0; thread < threads; ++thread) {
    const std::size_t first = bytes * thread / threads;
    std::memcpy(to + first, from + first, bytes * (thread + 1) / threads - first);
  }
}

}  // namespace

void HostTransfers::upload(void* to, const void* from_host, std::size_t bytes) {
  constexpr const char* task = "copying to the GPU";
  if (bytes < fewest_staged_bytes) {
    check(cudaMemcpy(to, from_host, bytes, cudaMemcpyDefault), task);
    return;
  }
  const std::lock_guard lock(mutex_);
  for (std::size_t offset = 0; offset < bytes; offset += half_bytes) {
    const std::size_t length = std::min(half_bytes, bytes - offset);
    copy_on_threads(half_for(offset), static_cast<const std::byte*>(from_host) + offset, length);
    // The piece before this one must have left before its half is filled again.
    check(cudaStreamSynchronize(nullptr), task);
    check(cudaMemcpyAsync(static_cast<std::byte*>(to) + offset, half_for(offset), length,
                          cudaMemcpyDefault, nullptr),
          task);
  }
  check(cudaStreamSynchronize(nullptr), task);
}

void HostTransfers::download(void* to_host, const void* from, std::size_t bytes) {
  constexpr const char* task = "copying from the GPU";
  if (bytes < fewest_staged_bytes) {
    check(cudaMemcpy(to_host, from, bytes, cudaMemcpyDefault), task);
    return;
  }
  const std::lock_guard lock(mutex_);
  const auto fetch = [&](std::size_t offset) {
    check(cudaMemcpyAsync(half_for(offset), static_cast<const std::byte*>(from) + offset,
                          std::min(half_bytes, bytes - offset), cudaMemcpyDefault, nullptr),
          task);
  };
  fetch(0);
  for (std::size_t offset = 0; offset < bytes; offset += half_bytes) {
    check(cudaStreamSynchronize(nullptr), task);
    if (offset + half_bytes < bytes) {
      fetch(offset + half_bytes);
    }
    copy_on_threads(static_cast<std::byte*>(to_host) + offset, half_for(offset),
                    std::min(half_bytes, bytes - offset));
  }
}

std::byte* HostTransfers::half_for(std::size_t offset) {
  if (!pinned_) {
    void* data = nullptr;
    check(cudaMallocHost(&data, 2 * half_bytes), "pinning memory for copies");
    pinned_.reset(data);
  }
  return static_cast<std::byte*>(pinned_.get()) + offset % (2 * half_bytes);
}

}  // namespace cometune
