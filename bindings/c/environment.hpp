#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>

#include "cometune/base/context.hpp"
#include "cometune/bindings/c/listener.hpp"
#include "cometune/kernels/family/registry.hpp"

namespace cometune::bindings {

/// The device, cache, kernels and listener of a C context. Its solvers share it, so they may
/// outlive the context.
class Environment {
 public:
  /// Either may be null, for the default.
  Environment(const char* device, const char* cache);

  const std::shared_ptr<Device>& device() const { return device_; }
  Listener& listener() { return listener_; }

  /// Its shipped profiles are those that were installed with this library.
  Context context();

  /// With the registered kernels, and those that were loaded.
  kernels::Registry registry();
  void load_kernel(const std::filesystem::path& file);

 private:
  kernels::Registry& own_registry();

  std::shared_ptr<Device> device_;
  std::filesystem::path cache_;
  Listener listener_;
  std::mutex registry_mutex_;
  /// Made on first use, so that a listener can hear its warnings.
  std::optional<kernels::Registry> registry_;
};

}  // namespace cometune::bindings
