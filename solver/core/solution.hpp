#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cometune/ranks/team.hpp"
#include "cometune/solver/core/iteration.hpp"
#include "cometune/solver/core/restart.hpp"
#include "cometune/solver/response/library_cache.hpp"
#include "cometune/tuning/profiles/choice.hpp"

namespace cometune::core {

/// Neutrons per fission neutron born: production / k = absorption + leakage = 1.
struct Balance {
  double production = 0;
  double absorption = 0;
  double leakage = 0;

  double k() const { return production / (absorption + leakage); }
};

/// What happens in the meshes, per fission neutron born in the core. In 2-D, all is per cm of
/// height. Meshes are in the problem's order, and faces in the core's frame.
struct Rates {
  Balance balance;
  std::vector<double> production;  ///< [mesh]
  std::vector<double> absorption;  ///< [mesh]
  std::vector<double> flux;        ///< [mesh][group], the mean over the mesh, 1/cm²
  std::vector<double> incoming;    ///< [mesh][face][group], neutrons
  std::vector<double> outgoing;    ///< [mesh][face], neutrons
  std::vector<double> fissions;    ///< [mesh][slice][pin], as model::Slicing counts them
  /// These three are [mesh][pin], and empty without pin details.
  std::vector<double> pin_absorption;
  std::vector<double> pin_production;
  std::vector<double> pin_track_length;  ///< [pin][group], cm
};

struct KernelChoice {
  std::string kernel;       ///< the variant's name
  std::string description;  ///< with its settings
  profiles::Match match = profiles::Match::cost_model;
  std::string reason;
  std::string profile;  ///< a path, or empty
};

struct Kernels {
  KernelChoice sweep;
  KernelChoice low_order;
  KernelChoice reactions;
  std::optional<KernelChoice> corrections;  ///< in mixed precision
};

struct Adjoint {
  double k = 0;
  std::vector<double> importance;  ///< as `Rates::incoming`, over which its mean is 1
  std::int64_t applications = 0;
};

/// Standard deviations of the powers, relative to them.
struct PowerNoise {
  /// As `Rates::fissions`. A solve leaves it empty: its low-order noise cannot shape a mesh along
  /// z.
  std::vector<double> slices;
  std::vector<double> pins;  ///< [mesh][pin]
  std::vector<double> meshes;
};

/// Where the seconds of the last solve with one library went.
struct StepSeconds {
  double planning = 0;  ///< uploads too
  double low_order = 0;
  double iteration = 0;
  double results = 0;
  double adjoint = 0;
  double power_sigma = 0;
};

struct ResponseUsed {
  std::string file;  ///< empty if it could not be stored
  std::int64_t histories = 0;
  double lowest_k = 0;
  double highest_k = 0;
};

/// One rank's share of a solve.
struct RankReport {
  struct Load {
    std::int64_t meshes = 0;
    std::int64_t border_meshes = 0;
    std::int64_t types = 0;
    std::int64_t cut_faces = 0;
    std::int64_t bytes_per_application = 0;  ///< that it sends in one of full order
    std::int64_t exchanges = 0;              ///< in the whole run, of any order
    std::int64_t bytes_sent = 0;             ///< in those
    int units = 0;                           ///< of its device
    profiles::Match match = profiles::Match::cost_model;
    std::int64_t peak_bytes = 0;  ///< of the host's memory, until the solve ended
    double iteration_seconds = 0;
    ranks::Clocks clocks;  ///< within those seconds
  };

  Load load;
  std::string device;
  std::string kernel;    ///< of its sweep, with the settings
  std::string exchange;  ///< what carried its cut faces
};

/// With several ranks, only the lead has what goes by mesh or by pin.
struct Solution {
  double k = 0;
  double k_sigma = 0;
  Ending ending = Ending::stalled;
  Distance distance;
  std::vector<OuterIteration> history;
  Rates rates;
  std::vector<double> k_variances;  ///< that each mesh type's response causes
  std::optional<Adjoint> adjoint;
  std::optional<PowerNoise> noise;
  Restart restart;

  std::string method;  ///< that gave the answer, which after a stall is not the one asked for
  std::string precision;
  Kernels kernels;
  std::int64_t applications = 0;  ///< of full order, the fast ones among them
  std::int64_t fast_applications = 0;
  std::int64_t low_order_applications = 0;
  double solve_seconds = 0;
  StepSeconds steps;
  response::LibraryWork library;
  std::vector<ResponseUsed> responses;  ///< by mesh type
  std::vector<RankReport> ranks;

  bool converged() const { return ending == Ending::converged; }
};

}  // namespace cometune::core
