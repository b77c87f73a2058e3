#pragma once

#include <memory>
#include <optional>

#include "cometune/solver/core/parts/part.hpp"
#include "cometune/solver/core/parts/split_plan.hpp"
#include "cometune/solver/core/solution.hpp"
#include "cometune/solver/core/workloads.hpp"

namespace cometune::core {

/// What one rank runs of a job, and on which kernels: all that comes before a plan.
class Blueprint {
 public:
  /// With the cost model's kernels, until `follow_profiles`.
  Blueprint(Job whole, const Part& part, std::shared_ptr<kernels::Device> device);

  void follow_profiles(const std::filesystem::path& cache, const response::Reporter& reporter);

  std::unique_ptr<kernels::Plan> make_plan() const { return join(plan_pieces()); }

  /// The two halves of `make_plan`. The first is most of the work, and may run on any thread.
  PiecePlans plan_pieces() const;
  std::unique_ptr<kernels::Plan> join(PiecePlans plans) const;

  std::int64_t x_size() const { return mesh_size_ * std::ssize(part_.meshes()); }
  std::int64_t y_size() const;
  std::int64_t matrices_size() const;

  /// That of the piece with the most work.
  KernelChoice choice() const;

  /// An application on the slowest rank, as measured; infinite unless all profiles are exact. All
  /// ranks call this together.
  double seconds() const;

 private:
  struct Piece {
    kernels::Request request;
    profiles::Choice choice;
  };

  const Part& part_;
  std::shared_ptr<kernels::Device> device_;
  kernels::Accuracy accuracy_;
  int mesh_size_;
  std::optional<Piece> border_;
  std::optional<Piece> interior_;
  bool swaps_in_place_ = false;
};

}  // namespace cometune::core
