#include "cometune/base/context.hpp"

#include <cstdlib>

namespace cometune {

Context default_context(std::filesystem::path cache, std::shared_ptr<Device> device,
                        const std::filesystem::path& prefix) {
  const char* shipped = std::getenv("COMETUNE_SHIPPED_PROFILES");
  return {std::move(device), std::move(cache),
          shipped != nullptr ? shipped : data_folder(prefix) / "profiles"};
}

}  // namespace cometune
