#include <cmath>
#include <fstream>
#include <random>
#include <thread>

#include "c_context.hpp"

namespace cometune::bindings {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// The arguments of one call. Small whole numbers keep every sum exact.
struct Arguments {
  explicit Arguments(std::mt19937& random) {
    const auto pick = [&](std::vector<int> choices) { return choices[random() % choices.size()]; };
    m = pick({1, 3, 8, 37});
    n = pick({1, 2, 8, 50});
    count = pick({1, 2, 67});
    transposed = pick({0, 1}) != 0;
    const bool interleaves = pick({0, 0, 0, 1}) != 0;
    lda = interleaves ? m * count : m + pick({0, 0, 3});
    stride_a = interleaves ? m : pick({lda * n, lda * n, lda * n + 5, 0});
    incx = pick({1, 1, 2, -1, -3});
    incy = pick({1, 1, 3, -2});
    stride_x = pick({1, 1, 0}) * (terms() * std::abs(incx) + pick({0, 0, 4}));
    stride_y = outputs() * std::abs(incy) + pick({0, 0, 1});
    alpha = pick({1, 1, -2, 0});
    beta = pick({0, 0, 1, 3});
  }

  int terms() const { return transposed ? m : n; }
  int outputs() const { return transposed ? n : m; }

  /// As the reference BLAS defines it.
  template <class Number>
  std::vector<Number> result(const std::vector<Number>& a, const std::vector<Number>& x,
                             std::vector<Number> y) const {
    const int first_x = incx > 0 ? 0 : (1 - terms()) * incx;
    const int first_y = incy > 0 ? 0 : (1 - outputs()) * incy;
    for (int product = 0; product < count; ++product) {
      for (int output = 0; output < outputs(); ++output) {
        Number sum = 0;
        for (int term = 0; term < terms(); ++term) {
          const int entry = transposed ? term + lda * output : output + lda * term;
          sum += a[product * stride_a + entry] * x[product * stride_x + first_x + term * incx];
        }
        Number& old = y[product * stride_y + first_y + output * incy];
        old = alpha * sum + beta * old;
      }
    }
    return y;
  }

  int m, n, count, lda, incx, incy, stride_a, stride_x, stride_y, alpha, beta;  // NOLINT
  bool transposed;
};

class Products : public WithContext {
 protected:
  template <class Number>
  void try_random_calls(auto strided_call, auto batched_call) {
    std::mt19937 random(20);
    const auto numbers = [&](int size) {
      std::vector<Number> values(size);
      for (Number& value : values) {
        value = static_cast<int>(random() % 9) - 4;
      }
      return values;
    };
    for (int round = 0; round < 150; ++round) {
      SCOPED_TRACE(round);
      const Arguments c(random);
      const std::vector a = numbers(c.count * c.stride_a + c.lda * c.n);
      const std::vector x = numbers(c.count * c.stride_x + c.terms() * std::abs(c.incx));
      const std::vector y = numbers(c.count * c.stride_y);
      const Number alpha = c.alpha;
      const Number beta = c.beta;
      const cometune_operation operation = c.transposed ? COMETUNE_OP_T : COMETUNE_OP_N;
      Number* out = on_device(y);
      ASSERT_OK(strided_call(context, operation, c.m, c.n, &alpha, on_device(a), c.lda, c.stride_a,
                             on_device(x), c.incx, c.stride_x, &beta, out, c.incy, c.stride_y,
                             c.count));
      ASSERT_EQ(on_host(out, y.size()), c.result(a, x, y));

      const auto table = [&](Number* first, int stride) {
        std::vector<Number*> pointers(c.count);
        for (int product = 0; product < c.count; ++product) {
          pointers[c.count - 1 - product] = first + product * stride;
        }
        return on_device(pointers);
      };
      out = on_device(y);
      ASSERT_OK(batched_call(context, operation, c.m, c.n, &alpha, table(on_device(a), c.stride_a),
                             c.lda, table(on_device(x), c.stride_x), c.incx, &beta,
                             table(out, c.stride_y), c.incy, c.count));
      ASSERT_EQ(on_host(out, y.size()), c.result(a, x, y));
    }
  }

  const double one = 1;
  const double zero = 0;
};

TEST_P(Products, BlasCallsTakeAnyStridesAndIncrements) {
  try_random_calls<float>(cometune_sgemv_strided_batched, cometune_sgemv_batched);
  try_random_calls<double>(cometune_dgemv_strided_batched, cometune_dgemv_batched);
}

TEST_P(Products, BlasCallsReadNothingThatAZeroMultiplies) {
  const double nan = std::nan("");
  double* y = on_device<double>({nan, 7, nan});
  ASSERT_OK(cometune_dgemv_strided_batched(context, COMETUNE_OP_N, 2, 1, &one,
                                           on_device<double>({2, 3}), 2, 0, on_device<double>({5}),
                                           1, 0, &zero, y, 2, 0, 1));
  EXPECT_THAT(on_host(y, 3), ElementsAre(10, 7, 15));
  const double half = 0.5;
  ASSERT_OK(cometune_dgemv_strided_batched(context, COMETUNE_OP_N, 2, 1, &zero, nullptr, 2, 0,
                                           nullptr, 1, 0, &half, y, 2, 0, 1));
  EXPECT_THAT(on_host(y, 3), ElementsAre(5, 7, 7.5));
  ASSERT_OK(cometune_dgemv_batched(context, COMETUNE_OP_N, 2, 1, &one, nullptr, 2, nullptr, 1, &one,
                                   nullptr, 1, 0));
}

TEST_P(Products, WrongArgumentsAreNamed) {
  double* data = on_device(std::vector<double>(64));
  const auto call = [&](int m, int lda, int incx, std::int64_t stride_y, const double* a) {
    return cometune_dgemv_strided_batched(context, COMETUNE_OP_N, m, 2, &one, a, lda, 8, data, incx,
                                          2, &zero, data + 32, 1, stride_y, 2);
  };
  expect_refusal(call(-1, 4, 1, 4, data), "negative");
  expect_refusal(call(4, 3, 1, 4, data), "`lda` is 3");
  expect_refusal(call(4, 4, 0, 4, data), "`incx`");
  expect_refusal(call(4, 4, 1, 0, data), "`stride_y`");
  expect_refusal(call(4, 4, 1, 4, nullptr), "`a` is NULL");

  cometune_plan* plan = nullptr;
  const auto plan_of = [&](cometune_batch batch) {
    return cometune_plan_batch(context, &batch, &plan);
  };
  expect_refusal(plan_of({.rows = 2, .columns = 2}), "`count` is 0");
  expect_refusal(plan_of({.rows = 1LL << 32, .columns = 2, .count = 1}), "`rows`");
  expect_refusal(plan_of({.rows = 2, .columns = 2, .count = 2, .step = 3}), "step 3");
  expect_refusal(plan_of({.rows = 2, .columns = 2, .count = 1, .accuracy = 9}), "`accuracy`");
  EXPECT_EQ(plan, nullptr);
  expect_refusal(cometune_plan_apply(plan, 1, data, 0, data, nullptr), "`plan` is NULL");
  cometune_context* other = nullptr;
  expect_refusal(cometune_context_create("tpu", nullptr, &other), "tpu");
}

TEST_P(Products, APlanOfAWorkloadFileOutlivesItsContext) {
  const std::filesystem::path file = folder.path() / "workload.json";
  std::ofstream(file) << R"({"matrices": [{"rows": 2, "columns": 3, "vectors": 1}]})";
  cometune_plan* plan = nullptr;
  ASSERT_OK(cometune_plan_workload(context, file.c_str(), COMETUNE_FP32, 1, &plan));
  cometune_context_destroy(std::exchange(context, nullptr));
  EXPECT_THAT(cometune_plan_reason(plan), HasSubstr("cost model"));

  const float* x = on_device<float>({1, 10});
  float* y = on_device<float>({1, 1, 1});
  expect_refusal(cometune_plan_apply(plan, 1, x, 0, y, nullptr), "no matrices yet");
  ASSERT_OK(cometune_plan_update(plan, on_device<float>({1, 2, 3, 4, 5, 6}), nullptr));
  ASSERT_OK(cometune_plan_apply(plan, 2, x, 1, y, nullptr));
  EXPECT_THAT(on_host(y, 3), ElementsAre(43, 87, 131));
  cometune_plan_destroy(plan);
}

TEST_P(Products, ThreadsShareAContext) {
  constexpr int size = 40;
  std::vector<std::thread> threads;
  std::vector<double*> outputs;
  for (int thread = 1; thread <= 4; ++thread) {
    const double* a = on_device(std::vector<double>(size, thread));
    const double* x = on_device(std::vector<double>(2 * size, 1));
    double* y = outputs.emplace_back(on_device(std::vector<double>(1)));
    threads.emplace_back([this, a, x, y] {
      for (int round = 0; round < 2 * size; ++round) {
        cometune_dgemv_strided_batched(context, COMETUNE_OP_N, 1, round % size + 1, &one, a, 1, 0,
                                       x, 2, 0, &one, y, 1, 0, 1);
      }
    });
  }
  for (int thread = 0; thread < 4; ++thread) {
    threads[thread].join();
    EXPECT_THAT(on_host(outputs[thread], 1), ElementsAre((thread + 1) * size * (size + 1)));
  }
}

INSTANTIATE_TEST_SUITE_P(OnEachDevice, Products, ::testing::Values("cpu", "cuda"));

}  // namespace
}  // namespace cometune::bindings
