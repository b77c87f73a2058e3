#include "common_options.hpp"

#include "cometune/base/error.hpp"
#include "cometune/base/threads.hpp"
#include "cometune/tuning/profiles/choice.hpp"
#include "launched.hpp"
#include "progress.hpp"

namespace cometune::cli {

void CommonOptions::declare(Arguments& arguments) {
  declare_json(arguments);
  declare_device(arguments);
  declare_cache(arguments);
}

void CommonOptions::declare_json(Arguments& arguments) {
  arguments.flag("--json", json, "Print one JSON object on standard output");
}

void CommonOptions::declare_device(Arguments& arguments) {
  arguments.option("--device", "cpu|cuda[:N]", device_,
                   "Where to run (default: the GPU if there is one)");
}

void CommonOptions::declare_cache(Arguments& arguments) {
  arguments.option("--cache", "DIR", cache_,
                   "Where libraries and profiles are kept (default: $COMETUNE_CACHE, else "
                   "cometune in the XDG cache folder)");
}

std::future<void> CommonOptions::wake_device() const {
  // `open_device` meets any error again, and reports it.
  return in_background([name = device_for_rank(device_)] { cometune::open_device(name); });
}

std::shared_ptr<Device> CommonOptions::open_device() const {
  auto device = cometune::open_device(device_for_rank(device_));
  ranks::require_same(world(), std::to_string(static_cast<int>(device->info().kind)),
                      "whether they have a GPU");
  if (device_.empty() && device->info().kind == DeviceKind::cpu) {
    note("Using the CPU: " + why_no_gpu());
  }
  return device;
}

std::filesystem::path CommonOptions::cache() const {
  std::filesystem::path folder = cache_.empty() ? profiles::default_cache() : cache_;
  std::error_code unreadable;
  if (std::filesystem::is_regular_file(folder, unreadable)) {
    throw InputError("the cache " + folder.string() + " is a file; give --cache a folder");
  }
  return folder;
}

Context CommonOptions::context(std::shared_ptr<Device> device) const {
  Context made = default_context(cache(), std::move(device));
  made.reporter = terminal_reporter();
  return made;
}

}  // namespace cometune::cli
