#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "cometune/base/error.hpp"
#include "cometune/base/stored_json.hpp"
#include "cometune/solver/comet/response/cache_space.hpp"
#include "cometune/solver/storage/hdf5.hpp"
#include "command.hpp"
#include "common_options.hpp"

namespace cometune::cli {
namespace {

using response::CacheEntry;

std::string as_size(std::int64_t bytes) {
  const auto count = static_cast<double>(bytes);
  return count < 1e9 ? fmt::format("{:.1f} MB", count / 1e6)
                     : fmt::format("{:.1f} GB", count / 1e9);
}

std::string as_utc(std::filesystem::file_time_type time) {
  using std::chrono::system_clock;
  const std::time_t seconds = system_clock::to_time_t(std::chrono::file_clock::to_sys(time));
  return fmt::format("{:%FT%TZ}", fmt::gmtime(seconds));
}

std::string mesh_of(const CacheEntry& entry) {
  if (!entry.finished) {
    return "(unfinished)";
  }
  try {
    return storage::Hdf5Group::open_file(entry.path).text("name");
  } catch (const Failure&) {
    return "(unreadable)";
  }
}

class CacheCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.positional("ACTION", action_, "list (the default) or clean");
    arguments.option("--keep", "GB", kept_gigabytes_,
                     "For clean: keep this much of the most recently used responses (default 0)");
    common_.declare_json(arguments);
    common_.declare_cache(arguments);
  }

  int run() override {
    const std::string action = action_.value_or("list");
    if (action != "list" && action != "clean") {
      throw InputError("say one of: cache list, cache clean");
    }
    refuse_unused(kept_gigabytes_ && action == "list", "--keep", "on a list");
    const response::CacheSpace space(common_.cache());
    if (action == "list") {
      list(space);
    } else {
      clean(space);
    }
    sum_up(space);
    fmt::print("{}", common_.json ? dump_json(document_, 1) : text_);
    return 0;
  }

 private:
  void list(const response::CacheSpace& space) {
    Json& responses = document_["responses"] = Json::array();
    for (const CacheEntry& entry : space.entries()) {
      const std::string mesh = mesh_of(entry);
      responses.push_back({{"name", mesh},
                           {"file", entry.path.string()},
                           {"bytes", entry.bytes},
                           {"last_used", as_utc(entry.last_used)},
                           {"finished", entry.finished}});
      text_ += fmt::format("{} {:>9}  {}\n  {}\n", as_utc(entry.last_used), as_size(entry.bytes),
                           mesh, entry.path.string());
    }
  }

  void clean(const response::CacheSpace& space) {
    const double kept_bytes = 1e9 * kept_gigabytes_.value_or(0);
    if (kept_bytes < 0) {
      throw InputError("--keep cannot be negative");
    }
    const auto removed = space.shrink_to(static_cast<std::int64_t>(std::min(kept_bytes, 1e18)));
    Json& files = document_["removed"] = Json::array();
    for (const CacheEntry& entry : removed) {
      files.push_back(entry.path.string());
    }
    document_["removed_bytes"] = total_bytes(removed);
    text_ += fmt::format("Removed {} of responses\n", as_size(total_bytes(removed)));
  }

  void sum_up(const response::CacheSpace& space) {
    const std::int64_t bytes = total_bytes(space.entries());
    const std::int64_t cap = space.cap_bytes();
    document_.update({{"folder", common_.cache().string()}, {"bytes", bytes}, {"cap_bytes", cap}});
    text_ += fmt::format("{} holds {} of responses, and its cap is {}\n", common_.cache().string(),
                         as_size(bytes), as_size(cap));
  }

  std::optional<std::string> action_;
  std::optional<double> kept_gigabytes_;
  CommonOptions common_;
  Json document_ = start_document("cometune-cache", 1);
  std::string text_;
};

const Registration cache_registration("cache", "List or remove the stored responses",
                                      "cometune cache clean --keep 2",
                                      std::make_unique<CacheCommand>());

}  // namespace
}  // namespace cometune::cli
