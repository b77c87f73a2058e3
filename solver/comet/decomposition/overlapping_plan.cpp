#include "cometune/solver/comet/decomposition/overlapping_plan.hpp"

#include <utility>

#include "cometune/solver/comet/decomposition/halo_buffers.hpp"

namespace cometune::comet {
namespace {

using kernels::Scalars;

class OverlappingPlan final : public kernels::Plan {
 public:
  OverlappingPlan(PiecePlans plans, const Subdomain& domain, int mesh_size,
                  const std::shared_ptr<Device>& device, kernels::Precision precision)
      : plans_(std::move(plans)),
        vectors_(device, precision),
        halo_(vectors_, domain, mesh_size),
        border_bytes_(bytes_per_number(precision) * domain.border() * mesh_size),
        arrived_(vectors_.zeros(halo_.size())),
        border_side_(vectors_.zeros(std::int64_t{domain.reach()} * mesh_size + arrived_.size)),
        reached_(vectors_.part(border_side_, 0, border_side_.size - arrived_.size)),
        departing_(vectors_.part(border_side_, reached_.size, arrived_.size)) {}

  void update_matrices(const void* matrices, Stream /*stream*/) override {
    plans_.border->update_matrices(matrices);
    if (plans_.interior) {
      plans_.interior->update_matrices(matrices);
    }
  }

  void apply(const void* x, void* y, Scalars scalars, Stream /*stream*/) override {
    plans_.border->apply(x, border_side_.data, {.alpha = scalars.alpha});
    halo_.start(departing_, arrived_);
    if (plans_.interior) {
      plans_.interior->apply(static_cast<const char*>(x) + border_bytes_, y, scalars);
      scalars.beta = 1;
    }
    halo_.finish();
    halo_.unpack(arrived_, reached_);

    // Without an interior, the reach is the whole subdomain.
    const Span target{y, reached_.size};
    if (scalars.beta == 0) {
      vectors_.copy(reached_, target);
    } else {
      vectors_.combine(target, {{scalars.beta, target}, {1, reached_}});
    }
  }

  void apply_transposed(const void* y, void* x, Scalars scalars, Stream /*stream*/) override {
    vectors_.device()->copy(reached_.data, y, vectors_.bytes(reached_.size));
    halo_.pack(reached_, arrived_);
    halo_.start(arrived_, departing_);
    if (plans_.interior) {
      plans_.interior->apply_transposed(y, static_cast<char*>(x) + border_bytes_, scalars);
    }
    halo_.finish();
    plans_.border->apply_transposed(border_side_.data, x, scalars);
  }

  std::size_t bytes() const override {
    return plans_.border->bytes() + (plans_.interior ? plans_.interior->bytes() : 0) +
           vectors_.bytes(arrived_.size) + vectors_.bytes(border_side_.size);
  }

 private:
  PiecePlans plans_;
  Vectors vectors_;
  HaloBuffers halo_;
  std::size_t border_bytes_;
  Vector arrived_;
  Vector border_side_;  ///< the y of the border's plan, which is these two
  Span reached_;
  Span departing_;
};

/// For a rank without meshes.
class IdlePlan final : public kernels::Plan {
 public:
  void update_matrices(const void* /*matrices*/, Stream /*stream*/) override {}
  void apply(const void* /*x*/, void* /*y*/, Scalars /*scalars*/, Stream /*stream*/) override {}
  void apply_transposed(const void* /*y*/, void* /*x*/, Scalars /*scalars*/,
                        Stream /*stream*/) override {}
  std::size_t bytes() const override { return 0; }
};

}  // namespace

std::shared_ptr<kernels::Plan> make_overlapping_plan(PiecePlans plans, const Subdomain& domain,
                                                     int mesh_size,
                                                     const std::shared_ptr<Device>& device,
                                                     kernels::Precision precision) {
  if (plans.border) {
    return std::make_unique<OverlappingPlan>(std::move(plans), domain, mesh_size, device,
                                             precision);
  }
  if (plans.interior) {
    return std::move(plans.interior);
  }
  return std::make_unique<IdlePlan>();
}

}  // namespace cometune::comet
