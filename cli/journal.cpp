#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "cometune/base/error.hpp"
#include "cometune/base/stored_json.hpp"
#include "cometune/harness/statistics.hpp"
#include "cometune/tuning/search/replay.hpp"
#include "cometune/tuning/search/t4.hpp"
#include "command.hpp"
#include "common_options.hpp"
#include "output_options.hpp"

namespace cometune::cli {
namespace {

class JournalCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.positional("ACTION", action_, "export (as T4) or replay (without a device)");
    arguments.positional("JOURNAL", path_, "A journal, whose path `tune` prints");
    arguments.option("-o,--output", "FILE", file_, "Write to this file");
    output_.declare(arguments);
    arguments.choice("--strategy", {"guided", "random", "exhaustive"}, strategies_,
                     "The strategies to replay (default: guided,random)");
    arguments.option("--seeds", "N", seeds_, "How many times to replay each (default: 100)");
    arguments.option("--within", "PERCENT", within_,
                     "How near the best a replay must come (default: 3)");
    common_.declare_json(arguments);
  }

  int run() override {
    if (action_ != "export" && action_ != "replay") {
      throw InputError("say one of: journal export JOURNAL, journal replay JOURNAL");
    }
    if (action_ == "export") {
      refuse_unused(!strategies_.empty(), "--strategy", "on an export");
      refuse_unused(seeds_.has_value(), "--seeds", "on an export");
      refuse_unused(within_.has_value(), "--within", "on an export");
    }
    refuse_unused(output_.force && !file_, "--force", "without -o");
    const tuning::Journal journal(path_);
    Outputs outputs(output_.writer("journal " + action_, {path_}));
    if (file_) {
      outputs.claim({*file_});
    }
    const std::string text = action_ == "export" ? to_t4(journal) : replay(journal);
    if (file_) {
      outputs.write(*file_, text);
    }
    if (!file_ || common_.json) {
      fmt::print("{}", text);
    }
    return 0;
  }

 private:
  std::string replay(const tuning::Journal& journal) {
    const int seeds = seeds_.value_or(100);
    const double within = within_.value_or(3);
    if (seeds == 0 || within < 0) {
      throw InputError("--seeds must be at least 1, and --within cannot be negative");
    }
    const tuning::RecordedSpace space(journal);
    Json document = start_document("cometune-replay", 1);
    document.update({{"workload", journal.header().workload},
                     {"accuracy", journal.header().accuracy},
                     {"points", space.size()},
                     {"within_percent", within},
                     {"default_over_best", space.default_over_best()}});
    std::string text = fmt::format(
        "{} in {}: {} recorded points; the cost model's default takes {:.3f} times the best\n"
        "Evaluations to come within {}% of the best, over {} seeds:\n",
        journal.header().workload, journal.header().accuracy, space.size(),
        space.default_over_best(), within, seeds);
    if (strategies_.empty()) {
      strategies_ = {"guided", "random"};
    }
    for (const std::string& strategy : strategies_) {
      std::vector<double> counts;
      for (int seed = 1; seed <= seeds; ++seed) {
        counts.push_back(space.evaluations_needed(strategy, seed, within / 100));
      }
      const double mean = std::reduce(counts.begin(), counts.end()) / seeds;
      const auto misses = std::ranges::count(counts, space.size() + 1.0);
      document["strategies"][strategy] = {{"median", harness::median(counts)},
                                          {"mean", mean},
                                          {"misses", misses},
                                          {"evaluations", counts}};
      text += fmt::format("  {:<10} median {}, mean {:.1f}, gave up {} times\n", strategy,
                          harness::median(counts), mean, misses);
    }
    return common_.json ? dump_json(document, 1) : text;
  }

  std::string action_;
  std::filesystem::path path_;
  std::optional<std::filesystem::path> file_;
  OutputOptions output_;
  std::vector<std::string> strategies_;
  std::optional<int> seeds_;
  std::optional<double> within_;
  CommonOptions common_;
};

const Registration journal_registration("journal", "Export a tune's journal as T4, or replay it",
                                        "cometune journal export vhtr.jsonl -o vhtr-t4.json",
                                        std::make_unique<JournalCommand>());

}  // namespace
}  // namespace cometune::cli
