// The calls with the arguments of cuBLAS. The kernels want their vectors side by side, so others
// pass through scratch memory.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "cometune/bindings/c/context.hpp"
#include "cometune/bindings/c/spaced_vectors.hpp"
#include "cometune/bindings/c/status.hpp"

namespace cometune::bindings {
namespace {

template <class Number>
struct BlasCall {
  cometune_operation operation;
  int m = 0;
  int n = 0;
  int lda = 0;
  int count = 0;
  const Number* alpha = nullptr;
  const Number* beta = nullptr;
  /// Only their places are given.
  SpacedVectors<Number> a;
  SpacedVectors<Number> x;
  SpacedVectors<Number> y;
};

template <class Number>
class BlasProduct {
  using Vectors = SpacedVectors<Number>;
  enum Purpose { dense_x, dense_y, table_of_a, table_of_x, table_of_y };

 public:
  BlasProduct(cometune_context& context, const BlasCall<Number>& call)
      : context_(context), call_(call) {
    const bool is_transposed = call.operation != COMETUNE_OP_N;
    call_.x.length = is_transposed ? call.m : call.n;
    call_.y.length = is_transposed ? call.n : call.m;
    for (Vectors* vectors : {&call_.a, &call_.x, &call_.y}) {
      vectors->count = call.count;
    }
  }

  void run() {
    check_sizes();
    if (call_.m == 0 || call_.n == 0 || call_.count == 0) {
      return;
    }
    const Number alpha = *required(call_.alpha, "alpha");
    const Number beta = *required(call_.beta, "beta");
    require_place(call_.y, "y");
    const DeviceScope scope(device_);
    // As in BLAS, A and x are then not read.
    if (alpha == 0) {
      run(Addition<Number>{.to = call_.y, .alpha = 0, .beta = beta});
      return;
    }
    require_place(call_.a, "a");
    require_place(call_.x, "x");
    multiply(alpha, beta);
  }

 private:
  static void require_place(const Vectors& vectors, const char* name) {
    if (vectors.first == nullptr && vectors.table == nullptr) {
      refuse_null(name);
    }
  }

  void check_sizes() const {
    if (const int code = call_.operation; code < COMETUNE_OP_N || code > COMETUNE_OP_C) {
      throw InputError(fmt::format("`trans` is {}; give COMETUNE_OP_N or COMETUNE_OP_T", code));
    }
    if (std::min({call_.m, call_.n, call_.count}) < 0) {
      throw InputError("`m`, `n` and `count` cannot be negative");
    }
    if (call_.lda < std::max(call_.m, 1)) {
      throw InputError(fmt::format("`lda` is {}, but must be at least 1 and `m`, which is {}",
                                   call_.lda, call_.m));
    }
    if (call_.x.increment == 0 || call_.y.increment == 0) {
      throw InputError("`incx` and `incy` cannot be 0");
    }
    if (call_.y.first != nullptr && call_.y.stride == 0 && call_.count > 1 && call_.y.length > 0) {
      throw InputError("`stride_y` is 0, so all products would write one vector");
    }
  }

  cometune_batch batch() const {
    const std::int64_t span = std::int64_t{call_.lda} * (call_.n - 1) + call_.m;
    const bool is_table = call_.a.table != nullptr;
    const bool is_shared = !is_table && (call_.a.stride == 0 || call_.count == 1);
    // Only pointers can tell of matrices that interleave, such as the blocks of a tall one.
    const bool by_pointers = is_table || (!is_shared && call_.a.stride < span);
    return {.rows = call_.y.length,
            .columns = call_.x.length,
            .count = is_shared ? 1 : call_.count,
            .vectors = is_shared ? call_.count : 1,
            .leading_dimension = call_.lda,
            .step = is_shared || by_pointers ? 0 : call_.a.stride,
            .applications_per_update = 1,
            .accuracy = sizeof(Number) == sizeof(double) ? COMETUNE_FP64 : COMETUNE_FP32,
            .row_major = call_.operation != COMETUNE_OP_N,
            .by_pointers = by_pointers};
  }

  void multiply(Number alpha, Number beta) {
    const cometune_batch described = batch();
    const bool by_pointers = described.by_pointers != 0;
    PlanCache::Loan loan(context_.plans, described, stream_);
    const auto is_fit = [&](const Vectors& vectors) {
      return by_pointers ? !vectors.has_gaps_within() : vectors.is_dense();
    };
    const auto dense_like = [&](const Vectors& vectors, Purpose purpose) {
      void* memory = loan.scratch(purpose, vectors.count * vectors.length * sizeof(Number));
      return Vectors{.first = static_cast<Number*>(memory),
                     .stride = vectors.length,
                     .length = vectors.length,
                     .count = vectors.count};
    };
    const auto operand = [&](const Vectors& vectors, Purpose purpose) -> void* {
      if (!by_pointers) {
        return vectors.first;
      }
      if (vectors.table != nullptr) {
        return static_cast<void*>(const_cast<Number**>(vectors.table));
      }
      void* table = loan.scratch(purpose, vectors.count * sizeof(Number*));
      run(Pointing<Number>{static_cast<Number**>(table), vectors});
      return table;
    };

    Vectors x = call_.x;
    if (!is_fit(x)) {
      x = dense_like(x, dense_x);
      run(Addition<Number>{.to = x, .from = call_.x});
    }
    const bool writes_in_place = is_fit(call_.y);
    const Vectors y = writes_in_place ? call_.y : dense_like(call_.y, dense_y);
    loan.multiply(operand(call_.a, table_of_a), operand(x, table_of_x), operand(y, table_of_y),
                  {alpha, writes_in_place ? beta : 0});
    if (!writes_in_place) {
      run(Addition<Number>{.to = call_.y, .from = y, .beta = beta});
    }
  }

  template <class Step>
  void run(const Step& step) const {
    if (device_.info().kind == DeviceKind::cuda) {
      run_on_gpu(step, stream_);
      return;
    }
    constexpr std::int64_t worth_threads = 1 << 14;
    const std::int64_t size = step.size();
#pragma omp parallel for if (size > worth_threads)
    for (std::int64_t index = 0; index < size; ++index) {
      step(index);
    }
  }

  cometune_context& context_;
  const Device& device_ = *context_.environment->device();
  Stream stream_ = context_.stream;
  BlasCall<Number> call_;
};

// One type serves inputs and outputs, and the inputs are only read.
template <class Number>
SpacedVectors<Number> strided(const Number* first, std::int64_t stride, int increment = 1) {
  return {.first = const_cast<Number*>(first), .stride = stride, .increment = increment};
}

template <class Number>
SpacedVectors<Number> listed(const Number* const* table, int increment = 1) {
  return {.table = const_cast<Number* const*>(table), .increment = increment};
}

template <class Number>
cometune_status run_call(cometune_context* context, const BlasCall<Number>& call) {
  return guarded([&] { BlasProduct<Number>(*required(context, "context"), call).run(); });
}

}  // namespace
}  // namespace cometune::bindings

using namespace cometune::bindings;

cometune_status cometune_sgemv_strided_batched(cometune_context* context, cometune_operation trans,
                                               int m, int n, const float* alpha, const float* a,
                                               int lda, int64_t stride_a, const float* x, int incx,
                                               int64_t stride_x, const float* beta, float* y,
                                               int incy, int64_t stride_y, int count) {
  return run_call<float>(context, {trans, m, n, lda, count, alpha, beta, strided(a, stride_a),
                                   strided(x, stride_x, incx), strided(y, stride_y, incy)});
}

cometune_status cometune_sgemv_batched(cometune_context* context, cometune_operation trans, int m,
                                       int n, const float* alpha, const float* const* a, int lda,
                                       const float* const* x, int incx, const float* beta,
                                       float* const* y, int incy, int count) {
  return run_call<float>(context, {trans, m, n, lda, count, alpha, beta, listed(a), listed(x, incx),
                                   listed<float>(y, incy)});
}

cometune_status cometune_dgemv_strided_batched(cometune_context* context, cometune_operation trans,
                                               int m, int n, const double* alpha, const double* a,
                                               int lda, int64_t stride_a, const double* x, int incx,
                                               int64_t stride_x, const double* beta, double* y,
                                               int incy, int64_t stride_y, int count) {
  return run_call<double>(context, {trans, m, n, lda, count, alpha, beta, strided(a, stride_a),
                                    strided(x, stride_x, incx), strided(y, stride_y, incy)});
}

cometune_status cometune_dgemv_batched(cometune_context* context, cometune_operation trans, int m,
                                       int n, const double* alpha, const double* const* a, int lda,
                                       const double* const* x, int incx, const double* beta,
                                       double* const* y, int incy, int count) {
  return run_call<double>(context, {trans, m, n, lda, count, alpha, beta, listed(a),
                                    listed(x, incx), listed<double>(y, incy)});
}
