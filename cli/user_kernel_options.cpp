#include "user_kernel_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cometune/kernels/user/user_kernels.hpp"
#include "cometune/tuning/profiles/choice.hpp"
#include "progress.hpp"
#include "targets.hpp"

namespace cometune::cli {

void UserKernelOptions::declare(Arguments& arguments) {
  arguments.option("--load", "FILE", files_,
                   "A kernel of your own, as CUDA source or a shared object; may be repeated");
}

void UserKernelOptions::load() {
  for (const std::filesystem::path& file : files_) {
    loaded_.push_back(&kernels::add_user_kernel(registry(), file));
  }
  registry() = kernels::with_user_kernels({}, terminal_reporter(), registry());
}

void UserKernelOptions::warn_of_unused(const DeviceInfo& device) const {
  for (const kernels::Kernel* kernel : loaded_) {
    const kernels::VariantInfo info = kernel->info();
    if (info.device != device.kind) {
      warn(fmt::format("{} is for the {}, so it is not used here", info.name,
                       info.device == DeviceKind::cpu ? "CPU" : "GPU"));
    }
  }
}

void UserKernelOptions::tell_of_unchosen(const std::vector<kernels::Task>& tasks,
                                         const Context& context) const {
  for (const kernels::Kernel* kernel : loaded_) {
    const auto is_chosen = [&](const kernels::Task& task) {
      return profiles::choose_kernel(task, context, registry()).candidate.variant == kernel;
    };
    const kernels::VariantInfo info = kernel->info();
    if (info.device == context.device->info().kind && std::ranges::none_of(tasks, is_chosen)) {
      note(fmt::format("{} is not used, since it has no profile for this solve; --tune tries it",
                       info.name));
    }
  }
}

Paths with_kernel_files(Paths inputs) {
  for (const std::string& file : registry().files()) {
    inputs.emplace_back(file);
  }
  return inputs;
}

}  // namespace cometune::cli
