#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cometune/base/stored_json.hpp"

namespace cometune::results {

/// By group, for each fission neutron born in the core.
struct MaterialRates {
  std::string name;
  std::vector<double> total;
  std::vector<double> absorption;
  std::vector<double> production;
  std::vector<double> fission;         ///< empty where the material has only `nu_fission`
  std::vector<double> relative_sigma;  ///< which all of a group's rates share
};

struct Measured {
  double value = 0;
  double sigma = 0;
};

/// The edits that whole-core Monte Carlo counts, be it the answer or the audit.
struct SampledEdits {
  std::vector<MaterialRates> materials;
  std::optional<Measured> beta_effective;
  std::optional<Measured> generation_time;  ///< s
};

struct Results;

/// The summary's `edits`.
Json edits_json(const Results& results);

/// Lines for a terminal.
std::string describe_edits(const Results& results);

}  // namespace cometune::results
