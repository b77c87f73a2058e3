#include "cometune/solver/core/parts/swapping_plan.hpp"

#include <utility>

#include "cometune/solver/core/parts/messages.hpp"

namespace cometune::core {
namespace {

using kernels::Scalars;
using kernels::Stream;

class SwappingPlan final : public kernels::Plan {
 public:
  SwappingPlan(std::unique_ptr<kernels::Plan> sweep, const Part& part, int mesh_size,
               const std::shared_ptr<kernels::Device>& device, kernels::Precision precision)
      : sweep_(std::move(sweep)),
        vectors_(device, precision),
        messages_(vectors_, part, mesh_size),
        size_(std::ssize(part.meshes()) * mesh_size),
        departing_(vectors_.zeros(messages_.size())),
        arrived_(vectors_.zeros(messages_.size())),
        kept_(vectors_.zeros(messages_.size())) {}

  void update_matrices(const void* matrices, Stream /*stream*/) override {
    sweep_->update_matrices(matrices);
  }

  void apply(const void* x, void* y, Scalars scalars, Stream /*stream*/) override {
    const Span result{y, size_};
    if (scalars.beta != 0) {
      // What y has in those slots must not leave with the outgoing faces.
      messages_.pack(result, kept_);
      vectors_.device()->fill(departing_.data, 0, vectors_.bytes(departing_.size));
      messages_.unpack(departing_, result);
    }
    sweep_->apply(x, y, scalars);
    swap_faces_of(result);
    if (scalars.beta != 0) {
      vectors_.combine(arrived_, {{scalars.beta, kept_}, {1, arrived_}});
    }
    messages_.unpack(arrived_, result);
  }

  void apply_transposed(const void* y, void* x, Scalars scalars, Stream /*stream*/) override {
    if (swapped_.size == 0) {
      swapped_ = vectors_.zeros(size_);
    }
    vectors_.device()->copy(swapped_.data, y, vectors_.bytes(swapped_.size));
    swap_faces_of(swapped_);
    messages_.unpack(arrived_, swapped_);
    sweep_->apply_transposed(swapped_.data, x, scalars);
  }

  std::size_t bytes() const override {
    return sweep_->bytes() + 3 * vectors_.bytes(arrived_.size) + vectors_.bytes(swapped_.size);
  }

 private:
  /// Leaves the peers' faces in `arrived_`.
  void swap_faces_of(Span currents) {
    messages_.pack(currents, departing_);
    messages_.start(departing_, arrived_);
    messages_.finish();
  }

  std::unique_ptr<kernels::Plan> sweep_;
  Vectors vectors_;
  Messages messages_;
  std::int64_t size_;
  Vector departing_;
  Vector arrived_;
  Vector kept_;
  Vector swapped_;  ///< only a transposed sweep needs it
};

}  // namespace

std::unique_ptr<kernels::Plan> make_swapping_plan(std::unique_ptr<kernels::Plan> sweep,
                                                  const Part& part, int mesh_size,
                                                  const std::shared_ptr<kernels::Device>& device,
                                                  kernels::Precision precision) {
  return std::make_unique<SwappingPlan>(std::move(sweep), part, mesh_size, device, precision);
}

}  // namespace cometune::core
