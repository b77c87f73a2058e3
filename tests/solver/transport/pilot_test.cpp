#include "cometune/solver/transport/pilot.hpp"

#include <gtest/gtest.h>

#include "cometune/solver/model/reader/read_problem.hpp"

namespace cometune::transport {
namespace {

TEST(Pilot, FindsPublishedEigenvaluesWithinTwoPercent) {
  for (const char* name : {"sood-pua-1-0-in", "sood-ud2o-1-0-sl", "sood-urra-2-1-sl",
                           "takeda1-rod-in", "takeda4-rods-in", "c5g7-3d-rodded-b"}) {
    const model::Problem problem = model::read_problem(std::string("datasets/") + name + ".yaml");
    EXPECT_NEAR(pilot_core(problem).k / problem.reference->k, 1, 0.02) << name;
  }
}

}  // namespace
}  // namespace cometune::transport
