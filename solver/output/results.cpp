#include "cometune/solver/output/results.hpp"

#include "cometune/tuning/profiles/staged_file.hpp"

namespace cometune::output {

void write_results(const std::filesystem::path& folder, const Results& results) {
  profiles::StagedFile everything(folder / "results.h5");
  profiles::StagedFile pins(folder / "pin_powers.csv");
  profiles::StagedFile summary(folder / "summary.json");
  write_results_h5(everything.path(), results);
  pins.write(pin_powers_csv(results.powers));
  summary.write(summary_json(results));

  everything.commit();
  pins.commit();
  summary.commit();
}

}  // namespace cometune::output
