#include <fmt/core.h>

#include "cometune/kernels/error.hpp"
#include "cometune/solver/output/results.hpp"
#include "cometune/solver/storage/hdf5.hpp"
#include "cometune/tuning/profiles/staged_file.hpp"

namespace cometune::output {
namespace {

bool holds_converged_results(const std::filesystem::path& folder) {
  try {
    return storage::Hdf5Group::open_file(folder / "results.h5").integer("converged") != 0;
  } catch (const Failure&) {
    return false;
  }
}

void copy_results(const std::filesystem::path& from, const std::filesystem::path& to) {
  for (const char* name : {"results.h5", "pin_powers.csv", "summary.json", "restart.h5"}) {
    if (exists(from / name)) {
      profiles::StagedFile copy(to / name);
      copy_file(from / name, copy.path(), std::filesystem::copy_options::overwrite_existing);
      copy.commit();
    }
  }
}

}  // namespace

void write_results(const std::filesystem::path& folder, const Results& results,
                   const response::Reporter& reporter) {
  if (!results.converged && holds_converged_results(folder)) {
    const std::filesystem::path aside = folder / "last-converged";
    copy_results(folder, aside);
    reporter.say(fmt::format("The earlier results are kept in {}", aside.string()));
  }
  profiles::StagedFile everything(folder / "results.h5");
  profiles::StagedFile pins(folder / "pin_powers.csv");
  profiles::StagedFile summary(folder / "summary.json");
  write_results_h5(everything.path(), results);
  pins.write(pin_powers_csv(results.powers, results.converged));
  summary.write(summary_json(results));
  // All that is slow or can fail comes before the first renaming.
  everything.flush();
  pins.flush();
  summary.flush();
  if (results.solution != nullptr) {
    core::write_restart(folder / "restart.h5", results.problem, results.solution->restart);
  }
  everything.commit();
  pins.commit();
  summary.commit();
}

}  // namespace cometune::output
