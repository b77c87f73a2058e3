#pragma once

#include <optional>
#include <string>

#include "cometune/solver/comet/decomposition/overlapping_plan.hpp"
#include "cometune/solver/comet/operators/workloads.hpp"
#include "cometune/tuning/profiles/choice.hpp"

namespace cometune::comet {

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

/// Plans one rank's pieces of a job. Given one job after another, it plans only what has changed.
class Planner {
 public:
  /// Takes a job, with the cost model's kernels. The subdomain must outlive the uses that follow.
  void prepare(Job whole, const Subdomain& domain, const std::shared_ptr<Device>& device);

  void follow_profiles(const Context& context, const kernels::Registry& registry);

  /// Passes on what that found wrong. All ranks call this together.
  void report_warnings(const Reporter& reporter) const;

  /// Most of the work; like the two steps before, it may run on any thread.
  void plan(bool with_transpose = false);

  /// The pieces' plans as one, which also exchanges the halo.
  std::shared_ptr<kernels::Plan> joined() const;

  std::int64_t x_size() const { return mesh_size_ * std::ssize(domain_->meshes()); }
  std::int64_t y_size() const;
  std::int64_t matrices_size() const;

  /// That of the piece with the most work.
  KernelChoice choice() const;

  /// An application on the slowest rank, as measured; infinite unless all profiles are exact. All
  /// ranks call this together.
  double seconds() const;

  int plans_made() const { return plans_made_; }

 private:
  struct Piece {
    kernels::Request request;
    profiles::Choice choice;
    std::shared_ptr<kernels::Plan> plan;
  };

  const Subdomain* domain_ = nullptr;
  std::shared_ptr<Device> device_;
  kernels::Accuracy accuracy_ = kernels::Accuracy::fp64;
  int mesh_size_ = 0;
  std::optional<Piece> border_;
  std::optional<Piece> interior_;
  bool swaps_in_place_ = false;
  int plans_made_ = 0;
};

}  // namespace cometune::comet
