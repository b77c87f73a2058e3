#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "cometune/base/context.hpp"
#include "cometune/base/outputs.hpp"
#include "cometune/kernels/family/registry.hpp"
#include "cometune/solver/comet/eigen/iteration.hpp"
#include "cometune/solver/comet/eigen/restart.hpp"
#include "cometune/solver/comet/load_balance/division.hpp"

namespace cometune::comet {

/// Where and how often a solve saves its state.
struct Checkpoints {
  std::filesystem::path file;
  double seconds = 30;
  Writer writer;
};

struct SolveSettings {
  Context context;
  Scheme scheme;
  Criteria criteria;
  InnerLimits inner;
  bool adjoint = false;
  bool power_sigma = false;
  bool power_doubt = false;              ///< find `Solution::doubt`
  std::optional<double> target_sigma;    ///< of k; histories are added until it is met
  std::shared_ptr<const Restart> start;  ///< only the lead has it
  std::optional<Checkpoints> checkpoints;
  ExchangeKind exchange = ExchangeKind::automatic;
  std::optional<bool> overlap;  ///< as for `divide_core`
  /// Gets the tasks that this rank will run, before any is planned, and may tune them.
  std::function<void(const std::vector<kernels::Task>&)> before_planning;
  /// The kernels that profiles may choose from.
  kernels::Registry registry = kernels::default_registry();
};

}  // namespace cometune::comet
