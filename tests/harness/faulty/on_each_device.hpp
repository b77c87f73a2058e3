#pragma once

#include <gtest/gtest.h>

#include <string>

#include "cometune/base/device.hpp"

namespace cometune::testing {

/// Tests whose parameter is the name of a device.
class OnEachDevice : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "cuda" && list_gpus().empty()) {
      GTEST_SKIP() << "no GPU: " << why_no_gpu();
    }
  }
};

}  // namespace cometune::testing

#define COMETUNE_ON_EACH_DEVICE(Suite)                                  \
  INSTANTIATE_TEST_SUITE_P(On, Suite, ::testing::Values("cpu", "cuda"), \
                           [](const auto& test) { return test.param; })
