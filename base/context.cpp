#include "cometune/base/context.hpp"

#include <cstdlib>

#include "cometune/base/installation.hpp"

namespace cometune {

Context default_context(std::filesystem::path cache, std::shared_ptr<Device> device) {
  const char* shipped = std::getenv("COMETUNE_SHIPPED_PROFILES");
  return {std::move(device), std::move(cache),
          shipped != nullptr ? shipped : data_folder() / "profiles"};
}

}  // namespace cometune
