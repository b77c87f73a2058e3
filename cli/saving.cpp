#include "saving.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "cometune/kernels/error.hpp"
#include "problem_options.hpp"

namespace cometune::cli {

void save_and_print(const output::ResultsFolder& folder, const output::Results& results,
                    const std::function<void()>& print) {
  try {
    folder.write(results, terminal_reporter());
  } catch (const std::exception& error) {
    print();
    std::fflush(stdout);
    throw Failure(fmt::format("k = {:.6f} ± {:.6f}{}, but saving the results failed: {}", results.k,
                              results.k_sigma, results.converged ? "" : " (not converged)",
                              error.what()));
  }
  print();
}

}  // namespace cometune::cli
