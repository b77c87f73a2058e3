#include "cometune/kernels/cuda/tensor/split_variant.hpp"
#include "cometune/kernels/cuda/tensor/timing.hpp"
#include "cometune/kernels/variant.hpp"

namespace cometune::kernels::cuda::tensor {
namespace {

class WgmmaVariant final : public SplitVariant {
 public:
  VariantInfo info() const override {
    return {.name = "tensor-wgmma",
            .device = DeviceKind::cuda,
            .summary = "Hopper's wgmma and bulk copies, on operands split into FP16 parts"};
  }

  void multiply(const SplitProduct& product, const DeviceInfo& gpu,
                cudaStream_t stream) const override {
    multiply_wgmma(product, gpu, stream);
  }

 private:
  std::string card_objection(const DeviceInfo& gpu) const override {
    if (gpu.compute_capability != 90) {
      return "it needs a Hopper GPU (compute capability 9.0)";
    }
    return gpu.runs_from_ptx ? "it needs a build with machine code for Hopper" : "";
  }

  SplitShape largest_shape(const DeviceInfo& /*gpu*/, int parts) const override {
    return {parts, wgmma_most_vectors, most_steps(parts)};
  }

  std::size_t shared_bytes(SplitShape shape) const override {
    return wgmma_reserved_bytes + 3 * shape.stage_bytes();
  }

  SplitCosts costs(const DeviceInfo& /*gpu*/) const override {
    return {.per_tile = 7000, .per_chunk = 850, .per_instruction = 1.0};
  }
};

class MmaVariant final : public SplitVariant {
 public:
  VariantInfo info() const override {
    return {.name = "tensor-mma",
            .device = DeviceKind::cuda,
            .summary = "mma.sync, from Ampere on, on operands split into FP16 parts"};
  }

  void multiply(const SplitProduct& product, const DeviceInfo& /*gpu*/,
                cudaStream_t stream) const override {
    multiply_mma(product, stream);
  }

 private:
  std::string card_objection(const DeviceInfo& gpu) const override {
    return gpu.compute_capability >= 80 ? "" : "it needs compute capability 8.0 or later";
  }

  SplitShape largest_shape(const DeviceInfo& gpu, int parts) const override {
    // How tensor cores round is undocumented and differs by card. The bias of four steps is known
    // only on Hopper, so the others sum half as many.
    const bool coarse = parts == 2 && gpu.compute_capability != 90;
    return {parts, mma_most_vectors, coarse ? 2 : mma_most_steps};
  }

  std::size_t shared_bytes(SplitShape shape) const override {
    return mma_stages * static_cast<std::size_t>(shape.stage_bytes());
  }

  SplitCosts costs(const DeviceInfo& gpu) const override {
    // Fitted on Hopper. The other two follow those cards' lower peak rates, and are not measured.
    const double data_centre = gpu.compute_capability == 80 ? 3 : 2.4;
    return {.per_tile = 4000,
            .per_chunk = 1300,
            .per_instruction = is_consumer_card(gpu) ? 9 : data_centre};
  }
};

}  // namespace

}  // namespace cometune::kernels::cuda::tensor

namespace cometune::kernels::cuda {

const Variant* wgmma_variant() {
  static const tensor::WgmmaVariant variant;
  return &variant;
}

const Variant* mma_variant() {
  static const tensor::MmaVariant variant;
  return &variant;
}

}  // namespace cometune::kernels::cuda
