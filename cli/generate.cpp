#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cometune/solver/core/solve.hpp"
#include "cometune/tuning/profiles/stored_json.hpp"
#include "command.hpp"
#include "common_options.hpp"
#include "problem_options.hpp"

namespace cometune::cli {
namespace {

using profiles::Json;

Json describe(const model::Problem& problem, const response::LibraryCache& cache) {
  Json document = profiles::start_document("cometune-generate", 1);
  document["generated"] = cache.work().generated;
  document["histories"] = cache.work().histories;
  document["seconds"] = cache.work().generate_seconds;
  for (std::size_t type = 0; type < problem.types.size(); ++type) {
    const response::KGrid& grid = cache.library()[type].grid;
    document["responses"].push_back({{"name", problem.types[type].name},
                                     {"file", cache.files()[type].string()},
                                     {"k_lowest", grid.lowest},
                                     {"k_highest", grid.highest}});
  }
  return document;
}

void print(const model::Problem& problem, const response::LibraryCache& cache) {
  for (std::size_t type = 0; type < problem.types.size(); ++type) {
    const response::KGrid& grid = cache.library()[type].grid;
    const std::string span = problem.types[type].fissions()
                                 ? fmt::format("k from {:.3f} to {:.3f}", grid.lowest, grid.highest)
                                 : "any k";
    fmt::print("{} ({})\n  {}\n", problem.types[type].name, span, cache.files()[type].string());
  }
  const response::LibraryWork& work = cache.work();
  fmt::print("Generated {} of {} responses: {} histories in {:.2f} s\n", work.generated.size(),
             problem.types.size(), work.histories, work.generate_seconds);
}

class Generate : public Command {
 public:
  void declare(Arguments& arguments) override {
    problem_.declare(arguments);
    common_.declare(arguments);
  }

  int run() override {
    const model::Problem problem = problem_.read();
    const auto device = common_.open_device();
    response::LibraryCache cache(problem, common_.cache(), *device, terminal_reporter());
    cache.insist_on_storing();
    core::prepare_library(problem, cache);

    if (common_.json) {
      fmt::print("{}", profiles::to_text(describe(problem, cache), 1));
    } else {
      print(problem, cache);
    }
    return 0;
  }

 private:
  ProblemOptions problem_;
  CommonOptions common_;
};

const Registration registration("generate", "Make a problem's response library, without solving",
                                "cometune generate datasets/c5g7-2d.yaml --histories 1e8",
                                std::make_unique<Generate>());

}  // namespace
}  // namespace cometune::cli
