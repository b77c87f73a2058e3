#include "cometune/harness/instruments.hpp"

#include <algorithm>
#include <cmath>

#include "cometune/kernels/builtin_workloads.hpp"
#include "cometune/kernels/gemv/patches.hpp"
#include "cometune/kernels/gemv/trial_data.hpp"
#include "cometune/kernels/reference.hpp"
#include "kernels/deviation.hpp"
#include "kernels/random_workloads.hpp"
#include "on_each_device.hpp"

namespace cometune::harness {
namespace {

using kernels::Accuracy;
using kernels::DataKind;
using kernels::TrialData;

template <class Item>
std::vector<Item> download(Device& device, const void* data, std::int64_t count) {
  std::vector<Item> items(count);
  device.download(items.data(), data, sizeof(Item) * count);
  return items;
}

class InstrumentsTest : public testing::OnEachDevice {
 protected:
  /// Holds the device's reference and comparison against the library's plain ones.
  template <class Number>
  void check_against_the_host(const kernels::Workload& workload, Accuracy accuracy) {
    const kernels::Request request(workload, open_device(GetParam()), accuracy);
    Device& device = request.device();
    TrialData data(request, 7);
    data.load(DataKind::scaled, Memory::explicit_copies);
    const auto matrices = download<Number>(device, data.matrices(), workload.matrices_size);
    const auto x = download<Number>(device, data.x(), workload.x_size);
    const kernels::Reference reference = kernels::compute_reference(
        workload, kernels::Direction::forward, {request.precision(), matrices.data(), x.data()}, {},
        kernels::output_vectors(workload, kernels::Direction::forward));

    for (const double factor : {1.0, 1.001}) {
      std::vector<Number> y(workload.y_size);
      std::size_t place = 0;
      for (const auto& [start, size] : reference.vectors) {
        for (std::int64_t index = start; index < start + size; ++index) {
          y[index] = static_cast<Number>(factor * reference.values[place++]);
        }
      }
      device.upload(data.y(), y.data(), sizeof(Number) * y.size());
      const kernels::Deviation expected =
          kernels::measure_deviation(reference, request.precision(), y.data());
      ASSERT_LE(expected.error, 1.001e-3);
      EXPECT_NEAR(data.check().error, expected.error, 1e-14) << testing::summary_of(workload);
      EXPECT_NEAR(data.check().bias, expected.bias, 1e-14);
    }
  }
};

TEST_P(InstrumentsTest, AgreeWithThePlainReference) {
  testing::Random random(3);
  for (int index = 0; index < 15; ++index) {
    const kernels::Workload workload = testing::random_workload(index, random);
    check_against_the_host<double>(workload, Accuracy::fp64);
    check_against_the_host<float>(workload, Accuracy::fp32);
  }
}

TEST_P(InstrumentsTest, MakeTheThreeKindsOfData) {
  constexpr int moments = 200;
  const kernels::Request request(kernels::core_workload("", {2, moments, {100}}),
                                 open_device(GetParam()), Accuracy::fp32);
  TrialData data(request, 1);
  const auto load = [&](DataKind kind) {
    data.load(kind, Memory::explicit_copies);
    return download<float>(request.device(), data.x(), request.workload().x_size);
  };

  const std::vector<float> positive = load(DataKind::positive);
  EXPECT_GT(std::ranges::min(positive), 0);
  EXPECT_LE(std::ranges::max(positive), 1);
  const auto is_negative = [](float value) { return value < 0; };
  EXPECT_NEAR(std::ranges::count_if(load(DataKind::mixed_signs), is_negative), 20'000, 500);

  std::vector<float> scaled = load(DataKind::scaled);
  std::ranges::transform(scaled, scaled.begin(), [](float value) { return std::abs(value); });
  std::vector<float> largest;
  for (auto vector = scaled.begin(); vector != scaled.end(); vector += moments) {
    const auto [least, most] = std::minmax_element(vector, vector + moments);
    EXPECT_GT(*most / *least, 1e6);
    largest.push_back(*most);
  }
  EXPECT_NEAR(std::log10(std::ranges::max(largest) / std::ranges::min(largest)), 12, 0.6);
  EXPECT_EQ(load(DataKind::positive), positive);
}

TEST_P(InstrumentsTest, MeasureCeilingsThatTheHardwareCouldHave) {
  const auto device = open_device(GetParam());
  const Ceilings ceilings = make_instruments(*device)->measure_ceilings();
  const double peak = device->info().peak_bytes_per_second;
  for (const double rate : {ceilings.copy_bytes_per_second, ceilings.read_bytes_per_second}) {
    EXPECT_GT(rate, 0);
    EXPECT_LT(rate, peak > 0 ? peak : 1e11 * device->info().units);
  }
  // A loop that the compiler had removed would beat any core or multiprocessor.
  for (const double rate : {ceilings.fp32_flops_per_second, ceilings.fp64_flops_per_second}) {
    EXPECT_GT(rate, 0);
    EXPECT_LT(rate, 1e12 * device->info().units);
  }
}

COMETUNE_ON_EACH_DEVICE(InstrumentsTest);

TEST(Layout, GivesOneScaleToMatricesThatShareNumbersAndOnlyToThem) {
  const auto scales_differ = [](std::int64_t second_offset) {
    const std::vector<kernels::Patch> patches =
        kernels::matrix_patches({.matrices = {{4, 3, 8, 0}, {4, 3, 8, second_offset}}}, 1);
    return patches.at(0).scale != patches.at(1).scale;
  };
  EXPECT_TRUE(scales_differ(4));
  EXPECT_FALSE(scales_differ(3));
}

}  // namespace
}  // namespace cometune::harness
