#include "cometune/kernels/gemv/shape.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "cometune/kernels/builtin_workloads.hpp"
#include "cometune/tuning/profiles/profile.hpp"

namespace cometune::profiles {
namespace {

using kernels::Shape;

Shape shape_of(const kernels::Workload& workload) {
  return kernels::shape_of({workload, open_device("cpu"), kernels::Accuracy::fp32});
}

Shape shape_of_core(std::int32_t moments, std::vector<std::int32_t> meshes) {
  return shape_of(kernels::core_workload("", {4, moments, std::move(meshes)}));
}

TEST(Shape, IgnoresNamesAndOrder) {
  kernels::Workload workload = kernels::core_workload("renamed", {4, 40, {9, 3}});
  std::ranges::reverse(workload.products);
  EXPECT_EQ(shape_of(workload).digest, shape_of_core(40, {3, 9}).digest);
}

TEST(Shape, TellsApartEqualTotals) {
  EXPECT_NE(shape_of_core(40, {3, 9}).digest, shape_of_core(40, {6, 6}).digest);
  kernels::Workload workload = kernels::core_workload("", {4, 40, {3, 9}});
  workload.applications_per_update = 1;
  EXPECT_NE(shape_of(workload).digest, shape_of_core(40, {3, 9}).digest);
}

TEST(Shape, PutsAnotherRegimeFurtherAwayThanAnotherSize) {
  const Shape shared = shape_of_core(40, {200});
  EXPECT_LT(distance(shared, shape_of_core(48, {250})), 1);
  EXPECT_GT(distance(shared, shape_of_core(40, std::vector<std::int32_t>(200, 1))), 5);
}

}  // namespace
}  // namespace cometune::profiles
