#include "cometune/solver/model/reader/banks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cometune/base/error.hpp"
#include "cometune/solver/model/limits.hpp"

namespace cometune::model {
namespace {

std::string no_such_bank(const std::string& name, const std::vector<Bank>& banks) {
  Names known(banks.size());
  std::ranges::transform(banks, known.begin(), &Bank::name);
  return fmt::format("there is no bank {}; {}", quote(name),
                     banks.empty() ? "give the core 'banks'" : suggest(name, known));
}

/// Empty if the position is in the core.
std::string fault_of(const Bank& bank) {
  if (bank.position >= 0 && bank.position <= bank.travel + limits::shortest_length) {
    return "";
  }
  return fmt::format(
      "bank {} cannot be at {:g} cm; give the height of its tips above the bottom of the core, "
      "from "
      "0 to {:.10g}",
      quote(bank.name), bank.position, bank.travel);
}

Bank read_bank(const Entry& entry) {
  if (entry.kind != Entry::Kind::mapping) {
    return {entry.key(), entry.number()};
  }
  entry.allow({"position", "from"});
  const Entry* from = entry.find("from");
  return {entry.key(), entry.at("position").number(),
          from != nullptr && from->choice({"top", "bottom"}) == 1};
}

}  // namespace

std::vector<Bank> read_banks(const Entry& core, double height, const BankPositions& positions) {
  std::vector<Bank> banks;
  if (const Entry* table = core.find("banks")) {
    if (height == 0) {
      table->fail("rods cannot move in a 2-D core; give it 'layers', or remove 'banks'");
    }
    for (const Entry& entry : table->members()) {
      banks.emplace_back(read_bank(entry)).travel = height;
      if (const std::string fault = fault_of(banks.back()); !fault.empty()) {
        entry.fail(fault);
      }
    }
  }
  for (const auto& [name, position] : positions) {
    const auto bank = std::ranges::find(banks, name, &Bank::name);
    if (bank == banks.end()) {
      throw InputError(no_such_bank(name, banks));
    }
    bank->position = position;
    if (const std::string fault = fault_of(*bank); !fault.empty()) {
      throw InputError(fault);
    }
  }
  return banks;
}

const Bank& named_bank(const std::vector<Bank>& banks, const Entry& name) {
  const auto bank = std::ranges::find(banks, name.text(), &Bank::name);
  if (bank == banks.end()) {
    name.fail(no_such_bank(name.text(), banks));
  }
  return *bank;
}

}  // namespace cometune::model
