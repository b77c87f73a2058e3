#include "cometune/base/outputs.hpp"

#include "command.hpp"
#include "output_options.hpp"

namespace cometune::cli {
namespace {

/// The hidden command through which scripts/cometune/files.py follows the rule for outputs.
class OutputsCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("--command", "NAME", command_, "Who writes");
    arguments.option("--input", "FILE", inputs_, "What it has read");
    arguments.option("--source", "TEXT", source_, "Names what the outputs show");
    output_.declare(arguments);
    arguments.option("--check", "FILE", checked_, "Fail unless this may be replaced");
    arguments.option("--replace", "FILE", replaced_, "Replace this");
    arguments.option("--with", "FILE", content_, "By this file of the same folder");
    arguments.option("--remove", "FILE", removed_, "Remove this, if it may be replaced");
    arguments.option("--stale", "FILE", stale_, "Remove this, if it is stale");
  }

  RankUse rank_use() const override { return RankUse::child; }

  int run() override {
    Writer writer = output_.writer(command_, inputs_);
    writer.source = source_;
    Outputs outputs(writer);
    outputs.check(checked_);
    if (replaced_) {
      rename(content_, outputs.stage(*replaced_).path());
      outputs.commit();
    }
    for (const std::filesystem::path& file : removed_) {
      outputs.remove(file);
    }
    for (const std::filesystem::path& file : stale_) {
      outputs.remove_if_stale(file);
    }
    return 0;
  }

 private:
  std::string command_;
  std::string source_;
  Paths inputs_;
  OutputOptions output_;
  Paths checked_;
  std::optional<std::filesystem::path> replaced_;
  std::filesystem::path content_;
  Paths removed_;
  Paths stale_;
};

const Registration outputs_registration("outputs", "",
                                        "cometune outputs --command view --check view.html",
                                        std::make_unique<OutputsCommand>());

}  // namespace
}  // namespace cometune::cli
