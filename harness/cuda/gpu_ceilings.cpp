#include "cometune/harness/cuda/gpu_ceilings.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "cometune/base/cuda/cublas.hpp"
#include "cometune/base/error.hpp"
#include "cometune/harness/cuda/launches.hpp"

namespace cometune::harness::cuda {
namespace {

using kernels::Precision;

void check_blas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw Failure(std::string("cuBLAS failed while measuring the ceilings: ") +
                  COMETUNE_CUBLAS(cublasGetStatusString)(status));
  }
}

/// One square GEMM on matrices laid out one after another in `scratch`; returns its flops.
template <class Scalar>
double multiply(cublasHandle_t handle, int order, cudaDataType type, std::size_t width,
                cublasComputeType_t compute, char* scratch) {
  const Scalar one = 1;
  const Scalar zero = 0;
  const std::size_t bytes = width * order * order;
  check_blas(COMETUNE_CUBLAS(cublasGemmEx_64)(handle, CUBLAS_OP_T, CUBLAS_OP_N, order, order, order,
                                              &one, scratch, type, order, scratch + bytes, type,
                                              order, &zero, scratch + 2 * bytes, type, order,
                                              compute, CUBLAS_GEMM_DEFAULT));
  return 2.0 * order * order * order;
}

}  // namespace

Ceilings measure_gpu_ceilings(Device& device, Instruments& instruments) {
  const std::size_t bytes = std::min(std::size_t{4} << 30, std::bit_floor(device.free_bytes() / 2));
  const Buffer buffer = device.allocate(bytes);
  char* scratch = static_cast<char*>(buffer.get());
  // These bytes are an ordinary number in every precision. Constant operands draw less power than
  // random ones, so the ceilings err on the high side.
  device.fill(scratch, 0x3a, bytes);

  // `work` returns how much it did.
  const auto best_rate = [&](const std::function<double()>& work) {
    double best = 0;
    for (int run = 0; run < 5; ++run) {
      double amount = 0;
      const double seconds = instruments.time([&] { amount = work(); });
      best = std::max(best, amount / seconds);
    }
    return best;
  };

  Ceilings ceilings;
  ceilings.read_bytes_per_second = best_rate([&] {
    read_memory(scratch, bytes);
    return bytes;
  });
  const double by_kernel = best_rate([&] {
    copy_memory(scratch + bytes / 2, scratch, bytes / 2);
    return bytes;
  });
  const double by_driver = best_rate([&] {
    device.copy(scratch + bytes / 2, scratch, bytes / 2);
    return bytes;
  });
  ceilings.copy_bytes_per_second = std::max(by_kernel, by_driver);

  const int units = device.info().units;
  ceilings.fp32_flops_per_second =
      best_rate([&] { return burn_flops(Precision::float32, units, scratch); });
  const double plain_fp64 =
      best_rate([&] { return burn_flops(Precision::float64, units, scratch); });

  cublasHandle_t raw_handle = nullptr;
  check_blas(COMETUNE_CUBLAS(cublasCreate)(&raw_handle));
  const std::unique_ptr<cublasContext, decltype(&cublasDestroy)> handle(
      raw_handle, COMETUNE_CUBLAS(cublasDestroy));
  int order = 8192;
  while (3 * sizeof(double) * (order / 2) * (order / 2) > bytes) {
    order /= 2;
  }
  const double tensor_fp64 = best_rate([&] {
    return multiply<double>(raw_handle, order / 2, CUDA_R_64F, 8, CUBLAS_COMPUTE_64F, scratch);
  });
  ceilings.fp64_flops_per_second = std::max(plain_fp64, tensor_fp64);
  ceilings.fp16_flops_per_second = best_rate([&] {
    return multiply<float>(raw_handle, order, CUDA_R_16F, 2, CUBLAS_COMPUTE_32F, scratch);
  });
  return ceilings;
}

}  // namespace cometune::harness::cuda
