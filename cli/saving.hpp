#pragma once

#include <functional>

#include "cometune/solver/output/results_folder.hpp"

namespace cometune::cli {

/// Writes the results and calls `print`, which it also does if they cannot be written. It then
/// throws a Failure that gives k.
void save_and_print(const output::ResultsFolder& folder, const output::Results& results,
                    const std::function<void()>& print);

}  // namespace cometune::cli
