#include "cometune/solver/comet/decomposition/swapping_plan.hpp"

#include <utility>

#include "cometune/solver/comet/decomposition/halo_buffers.hpp"

namespace cometune::comet {
namespace {

using kernels::Scalars;

class SwappingPlan final : public kernels::Plan {
 public:
  SwappingPlan(std::shared_ptr<kernels::Plan> sweep, const Subdomain& domain, int mesh_size,
               const std::shared_ptr<Device>& device, kernels::Precision precision)
      : sweep_(std::move(sweep)),
        vectors_(device, precision),
        halo_(vectors_, domain, mesh_size),
        size_(std::ssize(domain.meshes()) * mesh_size),
        departing_(vectors_.zeros(halo_.size())),
        arrived_(vectors_.zeros(halo_.size())),
        kept_(vectors_.zeros(halo_.size())) {}

  void update_matrices(const void* matrices, Stream /*stream*/) override {
    sweep_->update_matrices(matrices);
  }

  void apply(const void* x, void* y, Scalars scalars, Stream /*stream*/) override {
    const Span result{y, size_};
    if (scalars.beta != 0) {
      // What y has in those slots must not leave with the outgoing faces.
      halo_.pack(result, kept_);
      vectors_.device()->fill(departing_.data, 0, vectors_.bytes(departing_.size));
      halo_.unpack(departing_, result);
    }
    sweep_->apply(x, y, scalars);
    swap_faces_of(result);
    if (scalars.beta != 0) {
      vectors_.combine(arrived_, {{scalars.beta, kept_}, {1, arrived_}});
    }
    halo_.unpack(arrived_, result);
  }

  void apply_transposed(const void* y, void* x, Scalars scalars, Stream /*stream*/) override {
    if (swapped_.size == 0) {
      swapped_ = vectors_.zeros(size_);
    }
    vectors_.device()->copy(swapped_.data, y, vectors_.bytes(swapped_.size));
    swap_faces_of(swapped_);
    halo_.unpack(arrived_, swapped_);
    sweep_->apply_transposed(swapped_.data, x, scalars);
  }

  std::size_t bytes() const override {
    return sweep_->bytes() + 3 * vectors_.bytes(arrived_.size) + vectors_.bytes(swapped_.size);
  }

 private:
  /// Leaves the peers' faces in `arrived_`.
  void swap_faces_of(Span currents) {
    halo_.pack(currents, departing_);
    halo_.start(departing_, arrived_);
    halo_.finish();
  }

  std::shared_ptr<kernels::Plan> sweep_;
  Vectors vectors_;
  HaloBuffers halo_;
  std::int64_t size_;
  Vector departing_;
  Vector arrived_;
  Vector kept_;
  Vector swapped_;  ///< only a transposed sweep needs it
};

}  // namespace

std::shared_ptr<kernels::Plan> make_swapping_plan(std::shared_ptr<kernels::Plan> sweep,
                                                  const Subdomain& domain, int mesh_size,
                                                  const std::shared_ptr<Device>& device,
                                                  kernels::Precision precision) {
  return std::make_unique<SwappingPlan>(std::move(sweep), domain, mesh_size, device, precision);
}

}  // namespace cometune::comet
