// What the tensor-core variants decide on the host.
#include <gmock/gmock.h>

#include <algorithm>

#include "cometune/kernels/builtin_workloads.hpp"
#include "cometune/kernels/cuda/gpu_variant.hpp"
#include "cometune/kernels/cuda/tensor/split_layout.hpp"
#include "cometune/kernels/cuda/tensor/tiling.hpp"
#include "cometune/kernels/cuda/variants.hpp"
#include "cometune/kernels/variant.hpp"
#include "cometune/kernels/workload_builder.hpp"

namespace cometune::testing {
namespace {

using namespace kernels;
using namespace kernels::cuda::tensor;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;

/// A card that can only describe itself.
struct Card final : Device {
  Card(int compute_capability, std::size_t shared_kibibytes)
      : description{.kind = DeviceKind::cuda,
                    .units = 100,
                    .compute_capability = compute_capability,
                    .shared_bytes_per_block = shared_kibibytes << 10} {}

  const DeviceInfo& info() const override { return description; }
  std::size_t free_bytes() const override { return 0; }
  Buffer allocate(std::size_t /*bytes*/, Memory /*memory*/) override { throw std::bad_alloc(); }
  void upload(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) override {}
  void download(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) override {}
  void copy(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) override {}
  void fill(void* /*to*/, unsigned char /*byte*/, std::size_t /*bytes*/) override {}
  void synchronize() override {}

  DeviceInfo description;
};

std::string objection_to_defaults(const char* name, const Card& card, Accuracy accuracy,
                                  const Workload& workload = core_workload("", {4, 400, {900}})) {
  const Request request(workload, std::make_shared<Card>(card), accuracy);
  const Variant& variant = *find_variant(name);
  return variant.objection(request, variant.default_settings(request));
}

TEST(TensorPlanning, DefaultsFitEachCardThatHasTheInstructions) {
  for (const Card& card : {Card(80, 163), Card(86, 99), Card(90, 227), Card(120, 99)}) {
    EXPECT_EQ(objection_to_defaults("tensor-mma", card, Accuracy::fp32), "");
    EXPECT_EQ(objection_to_defaults("tensor-mma", card, Accuracy::fast), "");
    EXPECT_EQ(objection_to_defaults("tensor-fp64", card, Accuracy::fp64), "");
    EXPECT_EQ(objection_to_defaults("tensor-wgmma", card, Accuracy::fp32).empty(),
              card.info().compute_capability == 90);
  }
  EXPECT_THAT(objection_to_defaults("tensor-mma", {75, 64}, Accuracy::fp32), HasSubstr("8.0"));
  EXPECT_THAT(objection_to_defaults("tensor-fp64", {75, 64}, Accuracy::fp64), HasSubstr("8.0"));
}

TEST(TensorPlanning, HoppersOwnInstructionsNeedItsMachineCode) {
  Card card(90, 227);
  card.description.runs_from_ptx = true;
  EXPECT_THAT(objection_to_defaults("tensor-wgmma", card, Accuracy::fp32),
              HasSubstr("machine code"));
  EXPECT_EQ(objection_to_defaults("tensor-mma", card, Accuracy::fp32), "");
  EXPECT_EQ(objection_to_defaults("tensor-fp64", card, Accuracy::fp64), "");

  const Workload workload = core_workload("", {4, 400, {900}});
  const Request request(workload, std::make_shared<Card>(card), Accuracy::fp64);
  const Variant& fp64 = *find_variant("tensor-fp64");
  Settings widest = fp64.default_settings(request);
  widest["tile"] = 0;
  EXPECT_THAT(fp64.objection(request, widest), HasSubstr("machine code"));
}

TEST(TensorPlanning, PaddingBeyondTheMemoryBoundIsRefused) {
  WorkloadBuilder builder;
  builder.add_vectors(builder.add_matrix(2, 2), 300'000);
  EXPECT_THAT(objection_to_defaults("tensor-wgmma", {90, 227}, Accuracy::fp32, builder.workload),
              HasSubstr("1.25 times"));
}

TEST(TensorPlanning, TheTransposeIsPackedOnlyWithinTheMemoryBound) {
  const auto has_room = [](int vectors, Accuracy accuracy) {
    WorkloadBuilder builder;
    builder.add_vectors(builder.add_matrix(4096, 4096), vectors);
    const Request request(builder.workload, std::make_shared<Card>(90, 227), accuracy);
    const std::vector<const Variant*> all = cuda::variants();
    const auto name_of = [](const Variant* variant) { return variant->info().name; };
    const auto& variant =
        dynamic_cast<const cuda::GpuVariant&>(**std::ranges::find(all, "tensor-wgmma", name_of));
    return variant.has_room_to_transpose(request, variant.default_settings(request));
  };
  // Two copies of the matrix and of a vector fit in 1.25 and 4 once a vector is 3/8 of the matrix.
  EXPECT_FALSE(has_room(1024, Accuracy::fp32));
  EXPECT_TRUE(has_room(2048, Accuracy::fp32));
  EXPECT_TRUE(has_room(1024, Accuracy::fast));
}

TEST(TensorPlanning, TilesCoverEachOutputOnce) {
  const Group group{.row_sizes = {5, 300, 1, 78}, .column_sizes = {9}, .instances = 1001};
  const std::vector<int> row_starts{0, 5, 305, 306};
  std::vector<int> covered(384UL * 1001);
  for (const Tile& tile : cut_into_tiles({&group}, {128, 64, 16})) {
    EXPECT_LE(tile.instances, 64);
    EXPECT_GE(tile.instances, 41);
    EXPECT_LT(tile.first_row.row, group.row_sizes.at(tile.first_row.segment));
    const int first_row = row_starts.at(tile.first_row.segment) + tile.first_row.row;
    for (int output = 0; output < tile.rows * tile.instances; ++output) {
      const std::int64_t instance = tile.first_instance + output / tile.rows;
      ++covered.at(instance * 384 + first_row + output % tile.rows);
    }
  }
  EXPECT_THAT(covered, Each(1));
}

TEST(TensorPlanning, ChunksStopWhereTheScheduleJoinedTwoMatrices) {
  WorkloadBuilder builder;
  builder.add_product(builder.add_matrix(3, 20), 0, 0);
  builder.add_product(builder.add_matrix(3, 90), 20, 0);
  builder.add_product(builder.add_matrix(3, 7), 200, 0);
  const Schedule schedule = make_schedule(builder.workload, Direction::forward, Fuse::maps);
  const Group& group = schedule.rounds.at(0).at(0);
  ASSERT_THAT(group.column_sizes, ElementsAre(110, 7));

  const SplitLayout layout = lay_out({&group}, {.parts = 2, .vectors = 32, .steps = 4});
  EXPECT_THAT(layout.chunks, ElementsAre(FieldsAre(0, 0, 20, 0), FieldsAre(0, 20, 48, 2),
                                         FieldsAre(0, 68, 42, 5), FieldsAre(1, 0, 7, 8)));
  // Four chunks' scales, and nine steps of 16 lines of 16 numbers in two parts.
  EXPECT_EQ(layout.matrices.bytes, 4 * 128 + 9 * 16 * 16 * 2 * 2);
}

}  // namespace
}  // namespace cometune::testing
