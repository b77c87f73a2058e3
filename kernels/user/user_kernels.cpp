#include "cometune/kernels/user/user_kernels.hpp"

#include <fmt/format.h>

#include "cometune/kernels/user/user_variant.hpp"

namespace cometune::kernels {

const Kernel& add_user_kernel(Registry& registry, const std::filesystem::path& file) {
  // The loader would search its folders for a bare name, and a worker may start in another folder.
  const std::filesystem::path path = file.empty() ? file : std::filesystem::absolute(file);
  const std::shared_ptr<const Variant> variant =
      user::make_user_variant(user::read_kernel_file(path));
  const std::string name = variant->info().name;
  const Kernel* namesake = registry.find(gemv_family().name(), name);
  if (namesake == nullptr) {
    registry.add(gemv_family(), variant);
    return *variant;
  }
  const std::string other = namesake->info().file;
  if (std::error_code absent; !equivalent(path, other, absent)) {
    throw InputError(fmt::format("{}: {} has the name '{}' already; give this one another 'name'",
                                 path.string(), other.empty() ? "one of our kernels" : other,
                                 name));
  }
  if (namesake->info().digest == variant->info().digest) {
    return *namesake;
  }
  registry.remove(gemv_family(), *namesake);
  registry.add(gemv_family(), variant);
  return *variant;
}

Registry with_user_kernels(const std::vector<std::filesystem::path>& given,
                           const Reporter& reporter, Registry registry) {
  for (const std::filesystem::path& file : given) {
    add_user_kernel(registry, file);
  }
  for (const std::filesystem::path& file : registered_kernels()) {
    try {
      add_user_kernel(registry, file);
    } catch (const InputError& error) {
      reporter.warn(fmt::format("passing over a registered kernel: {}", error.what()));
    }
  }
  return registry;
}

}  // namespace cometune::kernels
