#include "cometune/kernels/cuda/workspace.hpp"

namespace cometune::kernels::cuda {

void* Workspace::zeros(std::size_t count, Precision precision) {
  return allocate_zeros(count * bytes_per_number(precision));
}

void* Workspace::copy_of(const std::vector<double>& numbers, Precision precision) {
  if (precision == Precision::float64) {
    return copy_of(numbers);
  }
  return copy_of(std::vector<float>(numbers.begin(), numbers.end()));
}

void* Workspace::allocate(std::size_t bytes) {
  if (bytes == 0) {
    return nullptr;
  }
  buffers_.push_back(device_.allocate(bytes, memory_));
  bytes_ += bytes;
  return buffers_.back().get();
}

void* Workspace::allocate_zeros(std::size_t bytes) {
  void* data = allocate(bytes);
  if (data != nullptr) {
    device_.fill(data, 0, bytes);
  }
  return data;
}

void* Workspace::allocate_copy(const void* from_host, std::size_t bytes) {
  void* data = allocate(bytes);
  if (data != nullptr) {
    device_.upload(data, from_host, bytes);
  }
  return data;
}

}  // namespace cometune::kernels::cuda
