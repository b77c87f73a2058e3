#pragma once

#include <map>
#include <string>
#include <vector>

#include "cometune/solver/model/entry.hpp"
#include "cometune/solver/model/problem.hpp"

namespace cometune::model {

/// Positions in cm by the name of a bank, which take the place of the file's.
using BankPositions = std::map<std::string, double>;

/// Reads the `banks` of a core of that height.
std::vector<Bank> read_banks(const Entry& core, double height, const BankPositions& positions);

/// The bank that an entry names.
const Bank& named_bank(const std::vector<Bank>& banks, const Entry& name);

}  // namespace cometune::model
