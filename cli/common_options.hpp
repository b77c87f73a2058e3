#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <string>

#include "arguments.hpp"
#include "cometune/base/context.hpp"

namespace cometune::cli {

/// --json, --device and --cache.
class CommonOptions {
 public:
  bool json = false;

  /// Declares all three. A command that needs fewer declares them one by one.
  void declare(Arguments& arguments);
  void declare_json(Arguments& arguments);
  void declare_device(Arguments& arguments);
  void declare_cache(Arguments& arguments);

  /// Says so on standard error when no device was named and there is no GPU to take.
  std::shared_ptr<Device> open_device() const;

  /// A GPU takes a quarter of a second to wake, which it can do while the input is read.
  std::future<void> wake_device() const;

  /// As it was typed; empty if no device was named.
  const std::string& device_name() const { return device_; }

  std::filesystem::path cache() const;

  /// With that cache, and speaking on standard error.
  Context context(std::shared_ptr<Device> device = nullptr) const;

 private:
  std::string device_;
  std::filesystem::path cache_;
};

}  // namespace cometune::cli
