#include <gmock/gmock.h>
#include <sys/mman.h>

#include <array>
#include <complex>
#include <cstdlib>
#include <functional>
#include <limits>
#include <set>

#include "cometune/kernels/batched_gemv.hpp"
#include "cometune/kernels/builtin_workloads.hpp"

namespace cometune::testing {
namespace {

using namespace kernels;
using ::testing::HasSubstr;

std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Workload, NamesWhatIsOutOfBounds) {
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  const auto expect = [](const std::string& message, void (*spoil)(Workload&)) {
    Workload workload = core_workload("core", {2, 4, {3}});
    spoil(workload);
    EXPECT_THAT(refusal_of([&] { validate(workload); }), HasSubstr(message));
  };
  expect("accepted", [](Workload&) {});
  expect("matrices[3] spans 16 numbers", [](Workload& w) { --w.matrices_size; });
  expect("matrices[0] spans", [](Workload& w) { w.matrices[0].offset = most; });
  expect("more than 2^48", [](Workload& w) { w.matrices[0].leading_dimension = most; });
  expect("at least the 4 rows", [](Workload& w) { w.matrices[1].leading_dimension = 3; });
  expect("cannot be negative", [](Workload& w) { w.matrices[1].columns = -1; });
  expect("products[2] names matrix 4", [](Workload& w) { w.products[2].matrix = 4; });
  expect("products[1] reads", [](Workload& w) { w.products[1].from = most; });
  expect("products[1] writes", [](Workload& w) { w.products[1].to = -1; });
  expect("must be equal", [](Workload& w) { ++w.y_size; });
  expect("the same or disjoint", [](Workload& w) { w.after->transfers[0].to = 1; });
  expect("row_starts", [](Workload& w) { w.after->patterns[0].row_starts.pop_back(); });
  expect("column 4", [](Workload& w) { w.after->patterns[0].column_indices[0] = 4; });
}

TEST(BuiltinWorkloads, HaveTheirPublishedSizes) {
  const std::vector<std::tuple<std::string, std::size_t, double, double>> table{
      {"vhtr", 172'928, 100.9, 0.30}, {"i2s", 133'812, 138.7, 1.79},
      {"ahtr", 485'120, 503.0, 0.80}, {"depleted", 133'776, 15.4, 7.71},
      {"unique", 36'000, 4.1, 8.29},  {"tiny", 144, 0.0, 0.0}};
  for (const auto& [name, products, gigaflops, gigabytes] : table) {
    const Workload workload = builtin_workload(name);
    EXPECT_NO_THROW(validate(workload));
    EXPECT_EQ(workload.products.size(), products) << name;
    EXPECT_NEAR(count_flops(workload) / 1e9, gigaflops, 0.05) << name;
    EXPECT_NEAR(workload.matrices_size * 4 / 1e9, gigabytes, 0.005) << name;
    std::set<std::int64_t> faces_reached;
    for (const Transfer& transfer : workload.after->transfers) {
      faces_reached.insert(transfer.to);
    }
    EXPECT_EQ(faces_reached.size() * workload.matrices[0].rows, workload.y_size) << name;
  }
  const Workload ragged = builtin_workload("ragged");
  EXPECT_EQ(ragged.products.size(), 60 * 707);
  EXPECT_EQ(ragged.matrices.at(5).rows, 458);
  EXPECT_EQ(ragged.matrices.at(5).columns, 1074);
  EXPECT_THAT(refusal_of([] { builtin_workload("VHTR2"); }), HasSubstr("vhtr, i2s"));
}

TEST(Registry, RefusesWhatCannotBePlanned) {
  const Request request(builtin_workload("tiny"), open_device("cpu"), Accuracy::fp32);
  const auto refusal = [&](const Settings& settings) {
    return refusal_of([&] { make_plan(request, {find_variant("openblas-gemv"), settings}); });
  };
  EXPECT_THAT(refusal({{"thread", 1}}), HasSubstr("no knob 'thread'; its knobs are threads"));
  EXPECT_THAT(refusal({}), HasSubstr("needs a value for its knob 'threads'"));
  EXPECT_THAT(refusal({{"threads", 0}}), HasSubstr("threads must be from 1"));
  for (const char* name : {"gpu0", "cuda:", "cuda:-1", "cuda:1x"}) {
    EXPECT_THAT(refusal_of([&] { open_device(name); }), HasSubstr("use cpu, cuda or cuda:N"));
  }
  EXPECT_THAT(refusal_of([] { parse_accuracy("fp16"); }), HasSubstr("use fp64, fp32 or fast"));
}

TEST(BatchedGemv, AppliesTheCallersArrays) {
  WorkloadBuilder builder;
  builder.add_vectors(builder.add_matrix(2, 3), 2);
  const Request request(builder.workload, open_device("cpu"), Accuracy::fp32);
  EXPECT_THROW(BatchedGemv<double>{request}, InputError);

  BatchedGemv<float> gemv(request);
  const std::vector<float> matrix{1, 4, 2, 5, 3, 6};
  std::vector<float> x{1, 0, 0, 1, 1, 1};
  std::vector<float> y(4);
  EXPECT_THROW(gemv.apply(x.data(), y.data()), InputError);
  gemv.update_matrices(matrix.data());
  gemv.apply(x.data(), y.data());
  EXPECT_EQ(y, (std::vector<float>{1, 4, 6, 15}));
  gemv.apply_transposed(y.data(), x.data(), {1, -1});
  EXPECT_EQ(x, (std::vector<float>{16, 22, 27, 65, 86, 107}));
}

TEST(Workload, NamesWhatIsWrongWithABatch) {
  const auto refusal_after = [](const std::function<void(Workload&)>& change) {
    WorkloadBuilder builder;
    builder.add_batch({2, 3, 4, 1});
    builder.add_batch({5, 5, 1, 7});
    change(builder.workload);
    return refusal_of([&] { validate(builder.workload); });
  };
  EXPECT_EQ(refusal_after([](Workload&) {}), "accepted");
  EXPECT_THAT(refusal_after([](Workload& it) { it.batches[0].count = 0; }),
              HasSubstr("batches[0] needs at least 1"));
  EXPECT_THAT(refusal_after([](Workload& it) { it.batches[0].step = 5; }),
              HasSubstr("has step 5, but a matrix spans 6"));
  EXPECT_THAT(refusal_after([](Workload& it) { it.batches[1].offset = 23; }),
              HasSubstr("batches[1] begins before"));
  EXPECT_THAT(refusal_after([](Workload& it) { it.batches[1].vectors = largest_size; }),
              HasSubstr("past 2^48"));
  EXPECT_THAT(refusal_after([](Workload& it) { it.row_major = true; }),
              HasSubstr("at least the 3 columns"));
  EXPECT_THAT(refusal_after([](Workload& it) { ++it.y_size; }), HasSubstr("y_size"));
  EXPECT_THAT(refusal_after([](Workload& it) { it.matrices.push_back({1, 1, 1}); }),
              HasSubstr("no other matrices"));
}

Request request_for(Workload settings, Batch batch) {
  WorkloadBuilder builder{std::move(settings)};
  builder.add_batch(batch);
  return {builder.workload, open_device("cpu"), Accuracy::fp32};
}

// A list of so many products would fit in no memory.
TEST(BatchedGemv, PlansABatchWithoutListingIt) {
  const Request request = request_for({}, {4, 4, 1'000'000'000'000, 1});
  EXPECT_EQ(request.work().flops, 32e12);
  EXPECT_EQ(gemv_family().demand(request).least_bytes, 96e12);
  EXPECT_NE(gemv_family().shape(request).digest, gemv_family().shape(request.transposed()).digest);
  EXPECT_LT(BatchedGemv<float>(request).bytes(), 1'000'000);
}

TEST(BatchedGemv, TakesRowMajorMatricesBehindPointers) {
  BatchedGemv<float> gemv(request_for({.row_major = true, .by_pointers = true}, {2, 3, 2, 1}));
  const std::array<float, 6> first{1, 2, 3, 4, 5, 6};
  const std::array<float, 6> second{0, 1, 0, -1, 0, 0};
  std::array<float, 3> x{1, 10, 100};
  std::array<float, 4> y{};
  const std::array matrices{first.data(), second.data()};
  const std::array<const float*, 2> inputs{x.data(), x.data()};
  std::array outputs{&y[2], y.data()};
  EXPECT_THROW(gemv.update_matrices(first.data()), InputError);
  gemv.update_matrix_pointers(matrices.data());
  EXPECT_THROW(gemv.apply(x.data(), y.data()), InputError);
  gemv.apply_pointers(inputs.data(), outputs.data());
  EXPECT_EQ(y, (std::array<float, 4>{10, -1, 321, 654}));

  std::array<float, 3> other{};
  std::array results{x.data(), other.data()};
  gemv.apply_transposed_pointers(outputs.data(), results.data());
  EXPECT_EQ(x, (std::array<float, 3>{2937, 3912, 4887}));
  EXPECT_EQ(other, (std::array<float, 3>{1, 10, 0}));
}

TEST(BatchedGemv, TransposesComplexMatricesWithoutConjugating) {
  using Complex = std::complex<float>;
  const Request request = request_for({.numbers = kernels::Numbers::complex}, {1, 2, 1, 1});
  EXPECT_THROW(BatchedGemv<float>{request}, InputError);
  BatchedGemv<Complex> gemv(request);
  const std::vector<Complex> matrix{{0, 1}, {2, -1}};
  std::vector<Complex> x{{3, 4}, {1, 1}};
  Complex y;
  gemv.update_matrices(matrix.data());
  gemv.apply(x.data(), &y);
  EXPECT_EQ(y, Complex(-1, 4));
  gemv.apply_transposed(&y, x.data());
  EXPECT_EQ(x, (std::vector<Complex>{{-4, -1}, {2, 9}}));
}

TEST(BatchedGemv, KeepsTheInputsOfShortMatricesWhole) {
  // 1.5 and -2 in each format. Neither has the digits for 4097.
  const std::array<std::pair<kernels::Numbers, std::array<std::uint16_t, 2>>, 2> formats{
      {{kernels::Numbers::fp16, {0x3e00, 0xc000}}, {kernels::Numbers::bf16, {0x3fc0, 0xc000}}}};
  for (const auto& [numbers, matrix] : formats) {
    const Request request = request_for({.numbers = numbers}, {1, 2, 1, 1});
    EXPECT_THROW(BatchedGemv<float>{request}, InputError);
    BatchedGemv<float, std::uint16_t> gemv(request);
    const std::array<float, 2> x{4097, 1};
    float y = 0;
    gemv.update_matrices(matrix.data());
    gemv.apply(x.data(), &y);
    EXPECT_EQ(y, 6143.5);
  }
}

TEST(BatchedGemv, ReadsNothingPastAComplexInput) {
  using Complex = std::complex<float>;
  constexpr std::size_t half = 1 << 16;
  auto* pages = static_cast<char*>(
      mmap(nullptr, 2 * half, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + half, half, PROT_NONE), 0);
  const Request request = request_for({.numbers = kernels::Numbers::complex}, {66, 64, 8, 1});
  Complex* x = reinterpret_cast<Complex*>(pages + half) - 8 * 64;
  std::fill_n(x, 8 * 64, Complex(0, 1));
  const std::vector<Complex> matrices(8 * 66 * 64, 1);
  std::vector<Complex> y(8 * 66);
  const Variant* variant = find_variant("openblas-direct");
  BatchedGemv<Complex> gemv(request, {variant, variant->default_settings(request)});
  gemv.update_matrices(matrices.data());
  gemv.apply(x, y.data());
  EXPECT_THAT(y, ::testing::Each(Complex(0, 64)));
  munmap(pages, 2 * half);
}

TEST(BatchedGemv, LeavesTheBindingOfThreadsAlone) {
  const Request request = request_for({}, {1, 1, 1, 1});
  const Variant* variant = find_variant("libxsmm");
  const Settings settings = variant->default_settings(request);
  if (std::getenv("OMP_PROC_BIND") != nullptr || !variant->objection(request, settings).empty()) {
    GTEST_SKIP() << "the variable is set already, or there is no libxsmm";
  }
  BatchedGemv<float> gemv(request, {variant, settings});
  const float three = 3;
  float y = 0;
  gemv.update_matrices(&three);
  gemv.apply(&three, &y);
  EXPECT_EQ(y, 9);
  EXPECT_EQ(std::getenv("OMP_PROC_BIND"), nullptr);
}

}  // namespace
}  // namespace cometune::testing
