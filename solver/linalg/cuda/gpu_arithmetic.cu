#include <algorithm>

#include "cometune/base/cuda/check.hpp"
#include "cometune/solver/linalg/vectors.hpp"

namespace cometune::linalg {
namespace {

constexpr int threads = 256;
constexpr int warp_size = 32;

/// Vectors whose dot products one block takes in a pass over their common factor.
constexpr int dots_per_pass = 4;

/// Passed by value, so that a call uploads nothing.
template <class Real>
struct Operands {
  int count = 0;
  const Real* vectors[most_terms] = {};
  double factors[most_terms] = {};
};

__device__ std::int64_t first_index() {
  return std::int64_t{blockIdx.x} * threads + threadIdx.x;
}

__device__ std::int64_t grid_stride() {
  return std::int64_t{gridDim.x} * threads;
}

/// The sum over the block, in a fixed order; thread 0 gets it.
__device__ double block_sum(double value) {
  __shared__ double of_warps[threads / warp_size];
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(0xffffffff, value, distance);
  }
  __syncthreads();
  if (threadIdx.x % warp_size == 0) {
    of_warps[threadIdx.x / warp_size] = value;
  }
  __syncthreads();
  double sum = 0;
  for (const double part : of_warps) {
    sum += part;
  }
  return sum;
}

/// partial[vector][blockIdx.x]; blockIdx.y picks the vectors.
template <class Real>
__global__ void partial_dots(const __grid_constant__ Operands<Real> many, const Real* one,
                             std::int64_t size, double* partial) {
  const int first = static_cast<int>(blockIdx.y) * dots_per_pass;
  double sums[dots_per_pass] = {};
  for (std::int64_t index = first_index(); index < size; index += grid_stride()) {
    const double factor = one[index];
#pragma unroll
    for (int offset = 0; offset < dots_per_pass; ++offset) {
      if (first + offset < many.count) {
        sums[offset] += factor * many.vectors[first + offset][index];
      }
    }
  }
#pragma unroll
  for (int offset = 0; offset < dots_per_pass; ++offset) {
    if (first + offset < many.count) {
      const double sum = block_sum(sums[offset]);
      if (threadIdx.x == 0) {
        partial[(first + offset) * gridDim.x + blockIdx.x] = sum;
      }
    }
  }
}

/// One block for each vector.
__global__ void finish_dots(const double* partial, int blocks, double* sums) {
  double sum = 0;
  for (int index = static_cast<int>(threadIdx.x); index < blocks; index += threads) {
    sum += partial[blockIdx.x * blocks + index];
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = sum;
  }
}

template <class Real>
__global__ void combine_terms(const __grid_constant__ Operands<Real> terms, std::int64_t size,
                              Real* result) {
  for (std::int64_t index = first_index(); index < size; index += grid_stride()) {
    double sum = 0;
#pragma unroll 4
    for (int term = 0; term < terms.count; ++term) {
      sum += terms.factors[term] * terms.vectors[term][index];
    }
    result[index] = static_cast<Real>(sum);
  }
}

template <class Real>
__global__ void copy_strided(const Real* from, Real* to, Runs runs) {
  for (std::int64_t index = first_index(); index < runs.count * runs.width;
       index += grid_stride()) {
    const std::int64_t run = index / runs.width;
    const std::int64_t offset = index % runs.width;
    to[run * runs.to_stride + offset] = from[run * runs.from_stride + offset];
  }
}

/// One block for each group.
template <class Real>
__global__ void dots_of_groups(const int* members, const int* starts, int width, const Real* first,
                               const Real* second, double* sums) {
  const int* runs = members + starts[blockIdx.x];
  const int length = (starts[blockIdx.x + 1] - starts[blockIdx.x]) * width;
  double sum = 0;
  for (int place = static_cast<int>(threadIdx.x); place < length; place += threads) {
    const std::int64_t index = std::int64_t{runs[place / width]} * width + place % width;
    sum += double{first[index]} * second[index];
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = sum;
  }
}

template <class Real>
__global__ void add_to_groups(const int* of_runs, int width, const double* factors,
                              const Real* shape, const Real* base, std::int64_t size,
                              Real* result) {
  for (std::int64_t index = first_index(); index < size; index += grid_stride()) {
    result[index] = static_cast<Real>(base[index] + factors[of_runs[index / width]] * shape[index]);
  }
}

template <class Real>
__global__ void find_largest_ratio(const Real* change, const Real* base, const Real* counts,
                                   double floor, std::int64_t size, long long* result) {
  double largest = 0;
  for (std::int64_t index = first_index(); index < size; index += grid_stride()) {
    if (counts[index] != 0) {
      largest = fmax(largest, fabs(double{change[index]}) / fmax(double{base[index]}, floor));
    }
  }
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    largest = fmax(largest, __shfl_down_sync(0xffffffff, largest, distance));
  }
  if (threadIdx.x % warp_size == 0) {
    // Positive doubles are ordered as their bits are.
    atomicMax(result, __double_as_longlong(largest));
  }
}

template <class Real>
__global__ void round_to_floats(const Real* from, float* to, std::int64_t size) {
  for (std::int64_t index = first_index(); index < size; index += grid_stride()) {
    to[index] = static_cast<float>(from[index]);
  }
}

template <class Real>
__global__ void add_from_floats(const float* from, Real* to, std::int64_t size) {
  for (std::int64_t index = first_index(); index < size; index += grid_stride()) {
    to[index] += from[index];
  }
}

/// Pinned host memory that kernels write their sums to. A solve waits for some thousand sums, and
/// a copy would double each wait.
class Mailbox {
 public:
  double* room_for(int count) {
    if (count > capacity_) {
      constexpr int least_capacity = 4096;
      const int capacity = std::max(count, least_capacity);
      void* data = nullptr;
      check(cudaMallocHost(&data, sizeof(double) * capacity), "pinning memory");
      sums_.reset(static_cast<double*>(data));
      capacity_ = capacity;
    }
    return sums_.get();
  }

  std::vector<double> wait_for(int count) const {
    check(cudaStreamSynchronize(nullptr), "waiting for dot products");
    return {sums_.get(), sums_.get() + count};
  }

 private:
  std::unique_ptr<double, cudaError_t (*)(void*)> sums_{nullptr, cudaFreeHost};
  int capacity_ = 0;
};

template <class Real>
class GpuArithmetic : public Arithmetic {
 public:
  explicit GpuArithmetic(Device& device)
      : device_(device),
        most_blocks_(8 * device.info().units),
        scratch_(device.allocate(sizeof(double) * most_terms * most_blocks_)) {}

  std::vector<double> dots(std::span<const Span> many, Span one) override {
    Operands<Real> operands;
    for (const Span& vector : many) {
      operands.vectors[operands.count++] = numbers(vector);
    }
    auto* partial = static_cast<double*>(scratch_.get());
    const int blocks = blocks_for(one.size);
    const dim3 grid(blocks, (operands.count + dots_per_pass - 1) / dots_per_pass);
    partial_dots<<<grid, threads>>>(operands, numbers(one), one.size, partial);
    finish_dots<<<operands.count, threads>>>(partial, blocks, mailbox_.room_for(operands.count));
    check_launch("dot products");
    return mailbox_.wait_for(operands.count);
  }

  void combine(Span result, std::span<const Term> terms) override {
    Operands<Real> operands;
    for (const Term& term : terms) {
      operands.factors[operands.count] = term.factor;
      operands.vectors[operands.count++] = numbers(term.vector);
    }
    combine_terms<<<blocks_for(result.size), threads>>>(operands, result.size, numbers(result));
    check_launch("linear combination");
  }

  void copy_runs(Span from, Span to, Runs runs) override {
    copy_strided<<<blocks_for(runs.count * runs.width), threads>>>(numbers(from), numbers(to),
                                                                   runs);
    check_launch("strided copy");
  }

  std::vector<double> dots_by_group(const Groups& groups, Span first, Span second) override {
    dots_of_groups<<<groups.count, threads>>>(groups.members, groups.starts, groups.width,
                                              numbers(first), numbers(second),
                                              mailbox_.room_for(groups.count));
    check_launch("dot products by group");
    return mailbox_.wait_for(groups.count);
  }

  void add_by_group(const Groups& groups, Span shape, Span base, Span result) override {
    add_to_groups<<<blocks_for(result.size), threads>>>(groups.of_runs, groups.width, groups.values,
                                                        numbers(shape), numbers(base), result.size,
                                                        numbers(result));
    check_launch("addition by group");
  }

  double largest_ratio(Span change, Span base, Span counts, double floor) override {
    double largest = 0;
    device_.fill(scratch_.get(), 0, sizeof largest);
    find_largest_ratio<<<blocks_for(change.size), threads>>>(
        numbers(change), numbers(base), numbers(counts), floor, change.size,
        static_cast<long long*>(scratch_.get()));
    check_launch("largest ratio");
    device_.download(&largest, scratch_.get(), sizeof largest);
    return largest;
  }

  void narrow(Span from, Span floats) override {
    round_to_floats<<<blocks_for(from.size), threads>>>(
        numbers(from), static_cast<float*>(floats.data), from.size);
    check_launch("rounding to floats");
  }

  void add_floats(Span floats, Span to) override {
    add_from_floats<<<blocks_for(to.size), threads>>>(static_cast<const float*>(floats.data),
                                                      numbers(to), to.size);
    check_launch("adding floats");
  }

 private:
  static Real* numbers(Span span) { return static_cast<Real*>(span.data); }

  int blocks_for(std::int64_t size) const {
    return static_cast<int>(std::min<std::int64_t>(size / threads + 1, most_blocks_));
  }

  Device& device_;
  int most_blocks_;
  Buffer scratch_;
  Mailbox mailbox_;
};

}  // namespace

std::unique_ptr<Arithmetic> make_gpu_arithmetic(Device& device, kernels::Precision precision) {
  if (precision == kernels::Precision::float64) {
    return std::make_unique<GpuArithmetic<double>>(device);
  }
  return std::make_unique<GpuArithmetic<float>>(device);
}

}  // namespace cometune::linalg
