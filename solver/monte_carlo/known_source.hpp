#pragma once

#include "cometune/solver/results/rates.hpp"
#include "cometune/solver/transport/sites.hpp"

namespace cometune::monte_carlo {

/// Sites that follow a solution: a comb gives each mesh its share of the production, and rejection
/// spreads them by the fissions of its pins and slices. Within a slice they are even.
std::vector<transport::FissionSite> sites_from(const results::Rates& rates,
                                               const transport::CoreTables& core, int count,
                                               transport::RandomStream random);

}  // namespace cometune::monte_carlo
