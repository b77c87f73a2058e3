#pragma once

#include <filesystem>
#include <vector>

#include "cometune/base/reporter.hpp"
#include "cometune/kernels/family/registry.hpp"

/// Users' own kernels for `gemv`: CUDA sources and shared objects. Loading one only reads its file.
/// Its code first runs when a plan is made with it.
namespace cometune::kernels {

/// The registry with the given kernels and the registered ones. A given file that is no kernel is
/// an InputError. A registered one is passed over with a warning, so that other work can go on.
Registry with_user_kernels(const std::vector<std::filesystem::path>& given,
                           const Reporter& reporter = {}, Registry registry = default_registry());

/// Adds that one kernel, in place of any earlier state of the same file. Throws InputError.
const Kernel& add_user_kernel(Registry& registry, const std::filesystem::path& file);

/// The list of registered kernels. It lies in the user's XDG configuration folder, and never in a
/// cache, which others may write. Empty if there is no home folder.
std::filesystem::path kernel_list_file();

/// The paths in that list. Throws InputError if it is damaged.
std::vector<std::filesystem::path> registered_kernels();

/// Throws InputError if the file is no kernel, or if another has its name.
void register_kernel(const std::filesystem::path& file);

/// The file need not exist any more. Throws InputError if it is not in the list.
void unregister_kernel(const std::filesystem::path& file);

}  // namespace cometune::kernels
