#include "cometune/kernels/cuda/baselines/direct_calls.hpp"

#include <tuple>
#include <type_traits>

namespace cometune::kernels::cuda {
namespace {

template <typename Number>
constexpr int type_index = std::is_same_v<Number, float>       ? 0
                           : std::is_same_v<Number, double>    ? 1
                           : std::is_same_v<Number, cuComplex> ? 2
                                                               : 3;

/// The one of cuBLAS' four functions of that name that takes `Number`.
#define COMETUNE_TYPED(name)                                                     \
  std::get<type_index<Number>>(                                                  \
      std::tuple(COMETUNE_CUBLAS(cublasS##name), COMETUNE_CUBLAS(cublasD##name), \
                 COMETUNE_CUBLAS(cublasC##name), COMETUNE_CUBLAS(cublasZ##name)))

template <typename Number>
Number real_as(double value) {
  if constexpr (std::is_floating_point_v<Number>) {
    return static_cast<Number>(value);
  } else {
    return {static_cast<decltype(Number::x)>(value), 0};
  }
}

/// A batch's arguments, in cuBLAS' types.
template <typename Entry, typename Number>
struct BatchArguments {
  BatchArguments(const DirectedBatch& batch, const DirectOperands& operands)
      : operation(batch.sums_along_lines ? CUBLAS_OP_T : CUBLAS_OP_N),
        count(static_cast<int>(batch.count)),
        vectors(static_cast<int>(batch.vectors)),
        leading(static_cast<int>(batch.leading_dimension)),
        alpha(real_as<Number>(operands.scalars.alpha)),
        beta(real_as<Number>(operands.scalars.beta)) {
    if (operands.are_tables) {
      matrices = static_cast<const Entry* const*>(operands.matrices) + batch.matrices_before;
      inputs = static_cast<const Entry* const*>(operands.input) + batch.matrices_before;
      outputs = static_cast<Number**>(operands.output) + batch.matrices_before;
    } else {
      matrix = static_cast<const Entry*>(operands.matrices) + batch.offset;
      input = static_cast<const Entry*>(operands.input) + batch.from;
      output = static_cast<Number*>(operands.output) + batch.to;
    }
  }

  cublasOperation_t operation;
  int count;
  int vectors;
  int leading;
  Number alpha;
  Number beta;
  const Entry* matrix = nullptr;
  const Entry* input = nullptr;
  Number* output = nullptr;
  const Entry* const* matrices = nullptr;
  const Entry* const* inputs = nullptr;
  Number** outputs = nullptr;
};

/// GEMV takes the sizes of the matrix as it is stored.
template <typename Number>
cublasStatus_t call_gemv(cublasHandle_t handle, const DirectedBatch& batch,
                         const DirectOperands& operands) {
  const BatchArguments<Number, Number> all(batch, operands);
  if (operands.are_tables) {
    return COMETUNE_TYPED(gemvBatched)(handle, all.operation, batch.line_length(), batch.lines(),
                                       &all.alpha, all.matrices, all.leading, all.inputs, 1,
                                       &all.beta, all.outputs, 1, all.count);
  }
  if (batch.count == 1) {
    return COMETUNE_TYPED(gemv_v2)(handle, all.operation, batch.line_length(), batch.lines(),
                                   &all.alpha, all.matrix, all.leading, all.input, 1, &all.beta,
                                   all.output, 1);
  }
  return COMETUNE_TYPED(gemvStridedBatched)(handle, all.operation, batch.line_length(),
                                            batch.lines(), &all.alpha, all.matrix, all.leading,
                                            batch.step, all.input, 1, batch.terms, &all.beta,
                                            all.output, 1, batch.outputs, all.count);
}

template <typename Number>
cublasStatus_t call_gemm(cublasHandle_t handle, const DirectedBatch& batch,
                         const DirectOperands& operands) {
  const BatchArguments<Number, Number> all(batch, operands);
  if (operands.are_tables) {
    return COMETUNE_TYPED(gemmBatched)(handle, all.operation, CUBLAS_OP_N, batch.outputs,
                                       all.vectors, batch.terms, &all.alpha, all.matrices,
                                       all.leading, all.inputs, batch.terms, &all.beta, all.outputs,
                                       batch.outputs, all.count);
  }
  if (batch.count == 1) {
    return COMETUNE_TYPED(gemm_v2)(handle, all.operation, CUBLAS_OP_N, batch.outputs, all.vectors,
                                   batch.terms, &all.alpha, all.matrix, all.leading, all.input,
                                   batch.terms, &all.beta, all.output, batch.outputs);
  }
  return COMETUNE_TYPED(gemmStridedBatched)(
      handle, all.operation, CUBLAS_OP_N, batch.outputs, all.vectors, batch.terms, &all.alpha,
      all.matrix, all.leading, batch.step, all.input, batch.terms, batch.vectors * batch.terms,
      &all.beta, all.output, batch.outputs, batch.vectors * batch.outputs, all.count);
}

template <typename Entry>
cublasStatus_t call_short_gemv(cublasHandle_t handle, const DirectedBatch& batch,
                               const DirectOperands& operands) {
  const BatchArguments<Entry, float> all(batch, operands);
  const auto function = std::get<std::is_same_v<Entry, __half> ? 0 : 1>(std::tuple(
      COMETUNE_CUBLAS(cublasHSSgemvStridedBatched), COMETUNE_CUBLAS(cublasTSSgemvStridedBatched)));
  return function(handle, all.operation, batch.line_length(), batch.lines(), &all.alpha, all.matrix,
                  all.leading, batch.step, all.input, 1, batch.terms, &all.beta, all.output, 1,
                  batch.outputs, all.count);
}

cublasStatus_t call_short_gemm(cublasHandle_t handle, const DirectedBatch& batch,
                               const DirectOperands& operands) {
  // The header overloads this name, so its type is spelt out.
  using Function = cublasStatus_t (*)(
      cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void*, const void*,
      cudaDataType, int, long long, const void*, cudaDataType, int, long long, const void*, void*,
      cudaDataType, int, long long, int, cublasComputeType_t, cublasGemmAlgo_t);
  static const auto function = reinterpret_cast<Function>(
      find_in_library(COMETUNE_CUBLAS_FILE, "cublasGemmStridedBatchedEx"));
  const BatchArguments<std::uint16_t, float> all(batch, operands);
  const cudaDataType type = operands.numbers == Numbers::fp16 ? CUDA_R_16F : CUDA_R_16BF;
  return function(handle, all.operation, CUBLAS_OP_N, batch.outputs, all.vectors, batch.terms,
                  &all.alpha, all.matrix, type, all.leading, batch.step, all.input, type,
                  batch.terms, batch.vectors * batch.terms, &all.beta, all.output, CUDA_R_32F,
                  batch.outputs, batch.vectors * batch.outputs, all.count, CUBLAS_COMPUTE_32F,
                  CUBLAS_GEMM_DEFAULT);
}

template <typename Real>
CublasCall grouped_call([[maybe_unused]] std::span<const DirectedBatch> batches,
                        [[maybe_unused]] const DirectOperands& operands) {
#if CUBLAS_VERSION >= 120400
  std::vector<cublasOperation_t> operations;
  std::vector<int> outputs;
  std::vector<int> terms;
  std::vector<int> vectors;
  std::vector<int> leading;
  std::vector<int> counts;
  for (const DirectedBatch& batch : batches) {
    operations.push_back(batch.sums_along_lines ? CUBLAS_OP_T : CUBLAS_OP_N);
    outputs.push_back(batch.outputs);
    terms.push_back(batch.terms);
    vectors.push_back(static_cast<int>(batch.vectors));
    leading.push_back(static_cast<int>(batch.leading_dimension));
    counts.push_back(static_cast<int>(batch.count));
  }
  return [=, &operands, first = batches.front()](cublasHandle_t handle) {
    const BatchArguments<Real, Real> all(first, operands);
    const std::vector plain(counts.size(), CUBLAS_OP_N);
    const std::vector alphas(counts.size(), all.alpha);
    const std::vector betas(counts.size(), all.beta);
    const auto function = std::get<type_index<Real>>(std::tuple(
        COMETUNE_CUBLAS(cublasSgemmGroupedBatched), COMETUNE_CUBLAS(cublasDgemmGroupedBatched)));
    return function(handle, operations.data(), plain.data(), outputs.data(), vectors.data(),
                    terms.data(), alphas.data(), all.matrices, leading.data(), all.inputs,
                    terms.data(), betas.data(), all.outputs, outputs.data(),
                    static_cast<int>(counts.size()), counts.data());
  };
#else
  return [](cublasHandle_t /*handle*/) { return CUBLAS_STATUS_NOT_SUPPORTED; };
#endif
}

auto function_for(bool is_gemv, const DirectOperands& operands) {
  const bool is_fp64 = operands.precision == Precision::float64;
  if (operands.numbers == Numbers::real) {
    return is_gemv ? (is_fp64 ? call_gemv<double> : call_gemv<float>)
                   : (is_fp64 ? call_gemm<double> : call_gemm<float>);
  }
  if (operands.numbers == Numbers::complex) {
    return is_gemv ? (is_fp64 ? call_gemv<cuDoubleComplex> : call_gemv<cuComplex>)
                   : (is_fp64 ? call_gemm<cuDoubleComplex> : call_gemm<cuComplex>);
  }
  const auto short_gemv =
      operands.numbers == Numbers::fp16 ? call_short_gemv<__half> : call_short_gemv<__nv_bfloat16>;
  return is_gemv ? *short_gemv : call_short_gemm;
}

}  // namespace

std::vector<CublasCall> direct_calls(DirectCall call, std::span<const DirectedBatch> batches,
                                     const DirectOperands& operands) {
  if (call == DirectCall::grouped) {
    return {operands.precision == Precision::float64 ? grouped_call<double>(batches, operands)
                                                     : grouped_call<float>(batches, operands)};
  }
  std::vector<CublasCall> calls;
  for (const DirectedBatch& batch : batches) {
    const auto function = function_for(call == DirectCall::gemv && batch.vectors == 1, operands);
    calls.emplace_back(
        [=, &operands](cublasHandle_t handle) { return function(handle, batch, operands); });
  }
  return calls;
}

}  // namespace cometune::kernels::cuda
