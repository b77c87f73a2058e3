#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cometune/base/error.hpp"
#include "cometune/base/stored_json.hpp"
#include "cometune/kernels/user/user_kernels.hpp"
#include "command.hpp"
#include "common_options.hpp"

namespace cometune::cli {
namespace {

class KernelsCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.positional("ACTION", action_, "list (the default), add or remove");
    arguments.positional("FILE", file_, "A CUDA source or a shared object");
    common_.declare_json(arguments);
  }

  int run() override {
    const std::string action = action_.value_or("list");
    if (action == "add" && file_) {
      kernels::register_kernel(*file_);
    } else if (action == "remove" && file_) {
      kernels::unregister_kernel(*file_);
    } else if (action != "list" || file_) {
      throw InputError("say one of: kernels list, kernels add FILE, kernels remove FILE");
    }
    list();
    return 0;
  }

 private:
  void list() const {
    Json document = start_document("cometune-kernel-list", 1);
    document["list"] = kernels::kernel_list_file().string();
    Json& entries = document["kernels"] = Json::array();
    std::string text;
    kernels::Registry loaded = kernels::default_registry();
    for (const std::filesystem::path& file : kernels::registered_kernels()) {
      Json& entry = entries.emplace_back(Json{{"file", file.string()}});
      try {
        const kernels::VariantInfo info = kernels::add_user_kernel(loaded, file).info();
        const char* device = info.device == DeviceKind::cpu ? "cpu" : "cuda";
        entry.update({{"name", info.name}, {"device", device}, {"digest", info.digest}});
        text += fmt::format("{} ({}): {}\n  {}\n", info.name, device, info.summary, file.string());
      } catch (const InputError& error) {
        entry["problem"] = error.what();
        text += fmt::format("not usable: {}\n  {}\n", error.what(), file.string());
      }
    }
    if (text.empty()) {
      text = "No kernel is registered; `cometune kernels add FILE` registers one.\n";
    }
    fmt::print("{}", common_.json ? dump_json(document, 1) : text);
  }

  std::optional<std::string> action_;
  std::optional<std::filesystem::path> file_;
  CommonOptions common_;
};

const Registration kernels_registration("kernels", "Register, list and remove your own kernels",
                                        "cometune kernels add row-sums.cu",
                                        std::make_unique<KernelsCommand>());

}  // namespace
}  // namespace cometune::cli
