#pragma once

#include <memory>

#include "cometune/kernels/two_way_plan.hpp"
#include "cometune/kernels/user/kernel_file.hpp"

/// The parts of a user's plan. Those for the GPU throw Failure in a build without CUDA.
namespace cometune::kernels::user {

/// Each runs the user's kernel on `batches_for(request)`. Only here is a user's code compiled or
/// loaded, so in a search that happens in the worker. They throw Failure if it cannot be.
std::unique_ptr<Pass> make_shared_object_pass(const KernelFile& file, const Request& request,
                                              const Settings& settings);
std::unique_ptr<Pass> make_source_pass(const KernelFile& file, const Request& request,
                                       const Settings& settings);

std::unique_ptr<Pass> make_gpu_map_pass(const Request& request, const SparseMap& map);

/// As `make_two_way_plan`, with what a GPU needs around it.
std::unique_ptr<Plan> make_plan_on_gpu(const Request& request, const PassMaker& make_pass);

/// Where one batch starts in the three buffers.
struct BatchPointers {
  const void* a;
  const void* x;
  void* y;
};

inline BatchPointers pointers_of(const Request& request, const DirectedBatch& batch,
                                 const BatchPointers& buffers) {
  const std::size_t bytes = request.vector_number_bytes();
  return {static_cast<const char*>(buffers.a) + batch.offset * request.matrix_number_bytes(),
          static_cast<const char*>(buffers.x) + batch.from * bytes,
          static_cast<char*>(buffers.y) + batch.to * bytes};
}

}  // namespace cometune::kernels::user
