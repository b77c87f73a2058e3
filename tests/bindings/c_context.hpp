#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "cometune/base/device.hpp"
#include "cometune/cometune.h"
#include "scratch_folder.hpp"

namespace cometune::bindings {

#define ASSERT_OK(call) ASSERT_EQ(call, COMETUNE_OK) << cometune_message()

inline void expect_refusal(cometune_status status, const std::string& cause) {
  EXPECT_EQ(status, COMETUNE_INPUT_ERROR);
  EXPECT_THAT(cometune_message(), ::testing::HasSubstr(cause));
}

/// A context with an empty cache, on the device that the parameter names.
class WithContext : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (GetParam() != std::string("cpu") && list_gpus().empty()) {
      GTEST_SKIP() << why_no_gpu();
    }
    device = open_device(GetParam());
    ASSERT_OK(cometune_context_create(GetParam(), (folder.path() / "cache").c_str(), &context));
  }
  void TearDown() override { cometune_context_destroy(context); }

  template <class Value>
  Value* on_device(const std::vector<Value>& values) {
    buffers_.push_back(device->allocate(values.size() * sizeof(Value)));
    device->upload(buffers_.back().get(), static_cast<const void*>(values.data()),
                   values.size() * sizeof(Value));
    return static_cast<Value*>(buffers_.back().get());
  }

  template <class Value>
  std::vector<Value> on_host(const Value* values, std::size_t count) {
    std::vector<Value> copy(count);
    device->download(copy.data(), values, count * sizeof(Value));
    return copy;
  }

  testing::ScratchFolder folder;
  std::shared_ptr<Device> device;
  cometune_context* context = nullptr;

 private:
  std::vector<Buffer> buffers_;
};

}  // namespace cometune::bindings
