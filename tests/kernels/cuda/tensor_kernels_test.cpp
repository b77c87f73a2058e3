// What the property tests may miss in the tensor-core kernels: each compiled loop, blocks that
// draw many tiles, and scales that FP16 cannot hold.
#include <gtest/gtest.h>

#include <cmath>

#include "cometune/kernels/builtin_workloads.hpp"
#include "cometune/kernels/variant.hpp"
#include "kernels/plan_trial.hpp"

namespace cometune::testing {
namespace {

using namespace kernels;

struct Kernel {
  const char* variant;
  Accuracy accuracy;
};

class GpuTensorKernels : public ::testing::TestWithParam<Kernel> {
 protected:
  void SetUp() override {
    if (list_gpus().empty()) {
      GTEST_SKIP() << "no GPU: " << why_no_gpu();
    }
    device = open_device("cuda");
    const Request request(builtin_workload("tiny"), device, GetParam().accuracy);
    const std::string objection = variant->objection(request, variant->default_settings(request));
    if (!objection.empty()) {
      GTEST_SKIP() << objection;
    }
  }

  /// Each size of tile that the card takes, with nothing left to the streaming kernel.
  std::vector<Candidate> candidates(const Request& request) const {
    const Knob size = variant->knobs(request).front();
    std::vector<Candidate> result;
    for (const std::int64_t value : size.values) {
      Settings settings = variant->default_settings(request);
      settings[size.name] = value;
      settings["stream_below"] = 0;
      if (variant->objection(request, settings).empty()) {
        result.push_back({variant, settings});
      }
    }
    EXPECT_FALSE(result.empty());
    return result;
  }

  void check(const Workload& workload) {
    const Request request(workload, device, GetParam().accuracy);
    for (const Candidate& candidate : candidates(request)) {
      SCOPED_TRACE(describe(request, candidate));
      PlanTrial trial(request, candidate, random);
      trial.update(Data::wide);
      EXPECT_EQ(trial.apply(Direction::forward, {}), "");
      EXPECT_EQ(trial.apply(Direction::transposed, {-0.5, 2}), "");
    }
  }

  const Variant* variant = find_variant(GetParam().variant);
  std::shared_ptr<Device> device;
  Random random{7};
};

TEST_P(GpuTensorKernels, TakeEachWidthOfTileAndLengthOfChunk) {
  WorkloadBuilder builder{{"widths and lengths"}};
  for (int vectors = 5; vectors <= 160; vectors += 8) {
    for (int columns = 15; columns <= 128; columns += 16) {
      builder.add_vectors(builder.add_matrix(random.between(1, 40), columns), vectors);
    }
  }
  check(builder.workload);
}

TEST_P(GpuTensorKernels, TakeTilesThatCrossSegments) {
  check(core_workload("core", {4, 75, {3, 170}}));
}

using GpuSplitOperands = GpuTensorKernels;

// In the fp32 class, a second copy of this matrix would pass the memory bound.
TEST_P(GpuSplitOperands, TransposeWithoutRoomForASecondCopy) {
  WorkloadBuilder builder{{"one large matrix"}};
  builder.add_vectors(builder.add_matrix(1700, 1500), 9);
  check(builder.workload);
}

// Two matrices that adjoin, as do their vectors, and add the same to y from far ends of the range.
TEST_P(GpuSplitOperands, KeepSmallNumbersBesideLargeOnes) {
  constexpr int columns = 20;
  WorkloadBuilder builder;
  builder.add_product(builder.add_matrix(1, columns), 0, 0);
  builder.add_product(builder.add_matrix(1, columns), columns, 0);
  const Request request(builder.workload, device, GetParam().accuracy);
  const Candidate candidate = candidates(request).at(0);

  for (const int exponent : {20, 120}) {
    std::vector<float> numbers;  // both matrices, then both vectors
    for (const int sign : {1, -1, -1, 1}) {
      numbers.insert(numbers.end(), columns, std::ldexp(1.1F, sign * exponent));
    }
    const Buffer buffer = device->allocate(numbers.size() * sizeof(float));
    const Buffer y = device->allocate(sizeof(float));
    device->upload(buffer.get(), numbers.data(), numbers.size() * sizeof(float));
    const std::unique_ptr<Plan> plan = make_plan(request, candidate);
    plan->update_matrices(buffer.get());
    plan->apply(static_cast<float*>(buffer.get()) + builder.workload.matrices_size, y.get());

    float result = 0;
    device->download(&result, y.get(), sizeof(float));
    EXPECT_NEAR(result / (2 * columns * 1.21), 1, error_limit(GetParam().accuracy)) << exponent;
  }
}

const auto split_kernels = ::testing::Values(
    Kernel{"tensor-wgmma", Accuracy::fp32}, Kernel{"tensor-wgmma", Accuracy::fast},
    Kernel{"tensor-mma", Accuracy::fp32}, Kernel{"tensor-mma", Accuracy::fast});

std::string kernel_test_name(const ::testing::TestParamInfo<Kernel>& info) {
  return std::string(info.param.variant).substr(std::size("tensor")) + "_" +
         std::string(name_of(info.param.accuracy));
}

INSTANTIATE_TEST_SUITE_P(split, GpuTensorKernels, split_kernels, kernel_test_name);
INSTANTIATE_TEST_SUITE_P(whole, GpuTensorKernels,
                         ::testing::Values(Kernel{"tensor-fp64", Accuracy::fp64}),
                         kernel_test_name);
INSTANTIATE_TEST_SUITE_P(split, GpuSplitOperands, split_kernels, kernel_test_name);

}  // namespace
}  // namespace cometune::testing
