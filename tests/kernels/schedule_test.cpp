#include "cometune/kernels/schedule.hpp"

#include <gmock/gmock.h>

#include "cometune/kernels/builtin_workloads.hpp"
#include "cometune/kernels/workload_builder.hpp"
#include "random_workloads.hpp"

namespace cometune::testing {
namespace {

using namespace kernels;
using Offsets = std::vector<std::int64_t>;
using Sizes = std::vector<std::int32_t>;

TEST(Schedule, MakesOneGroupOfEachMeshTypeAndFusesTheSigns) {
  const Schedule schedule =
      make_schedule(core_workload("core", {6, 20, {7, 3}}), Direction::forward, Fuse::maps);
  ASSERT_EQ(schedule.rounds.size(), 1);
  ASSERT_EQ(schedule.rounds[0].size(), 2);
  EXPECT_EQ(schedule.rounds[0][0].instances, 7);
  EXPECT_EQ(schedule.rounds[0][1].instances, 3);
  EXPECT_EQ(schedule.rounds[0][0].row_sizes, Sizes(6, 20));
  EXPECT_EQ(schedule.rounds[0][0].column_sizes, Sizes{120});
  EXPECT_FALSE(schedule.after);
  EXPECT_TRUE(schedule.skipped.empty());
}

TEST(Schedule, FindsTheGridWhereverTheInputsLie) {
  WorkloadBuilder builder;
  builder.add_matrix(2, 3);
  builder.add_matrix(2, 3);
  builder.add_product(0, 0, 0);
  builder.add_product(1, 10, 0);
  builder.add_product(1, 20, 2);
  builder.add_product(0, 30, 2);
  const Schedule schedule = make_schedule(builder.workload, Direction::forward, Fuse::nothing);
  ASSERT_EQ(schedule.rounds[0].size(), 1);
  EXPECT_EQ(schedule.rounds[0][0].from, (Offsets{0, 10, 30, 20}));
  EXPECT_EQ(schedule.rounds[0][0].to, (Offsets{0, 2}));
}

TEST(Schedule, PutsOverlappingOutputsInLaterRounds) {
  WorkloadBuilder builder;
  builder.add_product(builder.add_matrix(4, 2), 0, 1);
  builder.add_product(builder.add_matrix(4, 2), 2, 3);
  const Schedule schedule = make_schedule(builder.workload, Direction::forward, Fuse::nothing);
  EXPECT_EQ(schedule.rounds.size(), 2);
  ASSERT_EQ(schedule.skipped.size(), 2);
  EXPECT_EQ(schedule.skipped[0].size, 1);
  EXPECT_EQ(schedule.skipped[1].start, 5);
}

TEST(Schedule, HoldsEachMatrixOfAStencilOnce) {
  WorkloadBuilder builder;
  for (int band = 0; band < 3; ++band) {
    const int matrix = builder.add_matrix(4, 4);
    for (int row = std::max(1 - band, 0); row < std::min(10, 11 - band); ++row) {
      builder.add_product(matrix, 4 * (row + band - 1), 4 * row);
    }
  }
  std::size_t blocks = 0;
  for (const Round& round :
       make_schedule(builder.workload, Direction::forward, Fuse::maps).rounds) {
    for (const Group& group : round) {
      blocks += group.rows() * group.columns() / 16;
    }
  }
  EXPECT_EQ(blocks, 3);
}

TEST(Schedule, CutsAProductToFuseAMap) {
  WorkloadBuilder builder;
  builder.add_vectors(builder.add_matrix(60, 8), 1);
  const std::vector<Pattern> patterns{diagonal_pattern(std::vector(20, -1.0)),
                                      diagonal_pattern(std::vector(20, 1.0))};
  builder.workload.after = SparseMap{60, 60, patterns, {{0, 0, 40}, {1, 40, 0}}};
  const Schedule schedule = make_schedule(builder.workload, Direction::forward, Fuse::maps);
  EXPECT_FALSE(schedule.after);
  EXPECT_EQ(schedule.rounds[0][0].to, (Offsets{40, none, 0}));
  EXPECT_EQ(schedule.rounds[0][0].scales, (Offsets{0, none, none}));
  EXPECT_TRUE(make_schedule(builder.workload, Direction::forward, Fuse::nothing).after);
}

TEST(Schedule, NeverWritesANumberTwiceInARound) {
  Random random(3);
  for (int index = 0; index < 40; ++index) {
    const Workload workload = index % 2 == 0 ? tangle(random) : block_grids(random);
    const Direction direction = index % 4 < 2 ? Direction::forward : Direction::transposed;
    const Schedule schedule = make_schedule(workload, direction, Fuse::maps);
    for (const Round& round : schedule.rounds) {
      std::vector<int> writes(schedule.after ? schedule.after->input_size : schedule.y_size);
      for (const Group& group : round) {
        for (std::size_t place = 0; place < group.to.size(); ++place) {
          const int size = group.row_sizes[place % group.row_sizes.size()];
          for (int row = 0; row < size && group.to[place] != none; ++row) {
            ASSERT_EQ(writes.at(group.to[place] + row)++, 0) << summary_of(workload);
          }
        }
      }
    }
  }
}

TEST(SparseMap, StaysValidWhenTransposed) {
  Random random(4);
  for (int index = 0; index < 40; ++index) {
    const Workload workload = tangle(random);
    if (workload.after) {
      Workload turned{.x_size = workload.y_size};
      turned.before = transposed(*workload.after);
      EXPECT_NO_THROW(validate(turned));
    }
  }
}

}  // namespace
}  // namespace cometune::testing
