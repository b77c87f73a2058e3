#pragma once

#include "cometune/kernels/cuda/gpu_variant.hpp"
#include "cometune/kernels/cuda/tensor/launches.hpp"

namespace cometune::kernels::cuda::tensor {

/// A tile's time in a kernel on split operands, in clocks of one multiprocessor.
struct SplitCosts {
  double per_tile = 0;
  double per_chunk = 0;
  double per_instruction = 0;  ///< for each instance, step and product of two parts
};

/// What the variants on split operands share: the knobs, the packing and the cost model.
class SplitVariant : public GpuVariant {
 public:
  virtual void multiply(const SplitProduct& product, const DeviceInfo& gpu,
                        cudaStream_t stream) const = 0;

  bool has_room_to_transpose(const Request& request, const Settings& settings) const final;

 protected:
  /// Why the card cannot run the kernel; empty if it can.
  virtual std::string card_objection(const DeviceInfo& gpu) const = 0;

  /// The largest of each setting that the kernel takes on this card.
  virtual SplitShape largest_shape(const DeviceInfo& gpu, int parts) const = 0;

  /// Shared memory for a pipeline of three stages.
  virtual std::size_t shared_bytes(SplitShape shape) const = 0;

  virtual SplitCosts costs(const DeviceInfo& gpu) const = 0;

 private:
  bool shares_with_streaming() const final { return true; }
  std::vector<Knob> kernel_knobs(const Request& request) const final;
  Settings kernel_defaults(const Request& request, const Groups& groups) const final;
  std::string kernel_objection(const Request& request, const Settings& settings) const final;
  double kernel_seconds(const Request& request, const Settings& settings,
                        const Groups& groups) const final;
  std::unique_ptr<GroupKernel> make_kernel(const Assignment& assignment,
                                           const Settings& settings) const final;

  /// The device memory of one direction: split operands, tables and the maps' inner vectors.
  double bytes_for(const Request& request, const Settings& settings, Direction direction) const;
  std::string memory_objection(const Request& request, const Settings& settings) const;
};

}  // namespace cometune::kernels::cuda::tensor
