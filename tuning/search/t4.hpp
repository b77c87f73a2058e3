#pragma once

#include <string>

#include "cometune/tuning/search/journal.hpp"

namespace cometune::tuning {

/// The journal in the T4 format of autotuning results, with times in milliseconds.
std::string to_t4(const Journal& journal);

}  // namespace cometune::tuning
