#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cometune/harness/statistics.hpp"
#include "cometune/kernels/error.hpp"
#include "cometune/tuning/bench/results_json.hpp"
#include "cometune/tuning/profiles/stored_json.hpp"
#include "command.hpp"
#include "common_options.hpp"
#include "progress.hpp"

namespace cometune::cli {
namespace {

using harness::Verdict;
using profiles::Json;

class Compare final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.positional("OLD", old_path_, "The JSON results of one run of bench");
    arguments.positional("NEW", new_path_, "Those of a later run");
    arguments.option("--threshold", "PERCENT", threshold_,
                     "The least change that counts (default: 2)");
    common_.declare_json(arguments);
  }

  int run() override {
    if (threshold_ < 0) {
      throw InputError("--threshold cannot be negative");
    }
    const tuning::StoredTimes before = tuning::read_times(old_path_);
    const tuning::StoredTimes after = tuning::read_times(new_path_);
    if (before.device != after.device) {
      warn(fmt::format("the runs were on different devices: {} and {}", before.device,
                       after.device));
    }
    for (const auto& [name, times] : before.rounds_ms) {
      if (after.rounds_ms.contains(name)) {
        compare_row(name, times, after.rounds_ms.at(name));
        if (before.meets_class.at(name) && !after.meets_class.at(name)) {
          add_breakage(name, "no longer meets its accuracy class");
        }
      } else if (std::ranges::count(after.failed, name) > 0) {
        add_breakage(name, "no longer runs");
      } else {
        add_unpaired(name, old_path_);
      }
    }
    for (const auto& [name, times] : after.rounds_ms) {
      if (!before.rounds_ms.contains(name)) {
        add_unpaired(name, new_path_);
      }
    }
    if (verdicts_.empty() && broken_.empty()) {
      throw InputError(
          "the two runs have no row in common; give both the same targets and options");
    }

    Json document = profiles::start_document("cometune-compare", 1);
    const bool regression = has(Verdict::slower) || !broken_.empty();
    document.update({{"verdict", name_of(overall())},
                     {"regression", regression},
                     {"results", rows_},
                     {"broken", broken_},
                     {"unpaired", unpaired_}});
    fmt::print("{}", common_.json ? profiles::to_text(document, 1)
                                  : fmt::format("{:<12} {:>10} {:>10} {:>8} {:>19} {:>7}  row\n{}",
                                                "verdict", "old ms", "new ms", "change",
                                                "95% interval", "p", text_));
    return regression ? 1 : 0;
  }

 private:
  bool has(Verdict verdict) const { return std::ranges::count(verdicts_, verdict) > 0; }

  Verdict overall() const {
    for (const Verdict verdict : {Verdict::slower, Verdict::cannot_tell, Verdict::faster}) {
      if (has(verdict)) {
        return verdict;
      }
    }
    return verdicts_.empty() ? Verdict::cannot_tell : Verdict::same;
  }

  void compare_row(const std::string& name, const std::vector<double>& before,
                   const std::vector<double>& after) {
    const auto [verdict, ratio, interval, p_value] =
        harness::compare_times(before, after, threshold_ / 100);
    verdicts_.push_back(verdict);
    rows_.push_back({{"name", name},
                     {"verdict", name_of(verdict)},
                     {"old_ms", harness::median(before)},
                     {"new_ms", harness::median(after)},
                     {"ratio", ratio},
                     {"interval", {interval.low, interval.high}},
                     {"p_value", p_value}});
    text_ += fmt::format(
        "{:<12} {:>10.4g} {:>10.4g} {:>+7.1f}% {:>+7.1f}% ..{:>+7.1f}% {:>7.1e}  {}\n",
        name_of(verdict), harness::median(before), harness::median(after), 100 * (ratio - 1),
        100 * (interval.low - 1), 100 * (interval.high - 1), p_value, name);
  }

  void add_breakage(const std::string& name, const char* what) {
    broken_.push_back(name);
    text_ += fmt::format("{:<12} {} {}\n", "broken", name, what);
  }

  void add_unpaired(const std::string& name, const std::filesystem::path& path) {
    unpaired_.push_back(name);
    text_ += fmt::format("{:<12} {} is only in {}\n", "unpaired", name, path.string());
  }

  std::filesystem::path old_path_;
  std::filesystem::path new_path_;
  double threshold_ = 2;
  CommonOptions common_;
  std::vector<Verdict> verdicts_;
  Json rows_ = Json::array();
  std::vector<std::string> broken_;
  std::vector<std::string> unpaired_;
  std::string text_;
};

const Registration compare_registration("compare",
                                        "Say whether a run of bench is slower than another",
                                        "cometune compare before.json after.json",
                                        std::make_unique<Compare>());

}  // namespace
}  // namespace cometune::cli
