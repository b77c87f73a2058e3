#pragma once

#include <complex>
#include <functional>

#include "cometune/kernels/batches.hpp"
#include "cometune/kernels/two_way_plan.hpp"

/// How the CPU's variants for regular workloads share a batch among threads.
namespace cometune::kernels::cpu {

/// Products of one batch whose inputs follow one another. The batch may be a strip of the outputs
/// of large matrices, and the portion then has one matrix.
struct Portion {
  const DirectedBatch& batch;
  const void* matrix;
  std::int64_t matrix_step;  ///< from one product's matrix to the next one's; 0 if they share it
  const void* input;
  void* output;
  std::int64_t output_step;  ///< from one product's output to the next one's
  std::int64_t products;
  Scalars scalars;
};

/// Threads call it at once, and it must not throw.
using PortionKernel = std::function<void(const Portion&)>;

std::unique_ptr<Pass> make_portion_pass(const Request& request, Direction direction, int threads,
                                        PortionKernel kernel);

/// The part of those threads that the portions keep busy.
double busy_share(const Request& request, int threads);

/// Calls `function` with a value of the type of the request's vectors, and returns its result.
template <typename Function>
auto with_number_type(const Request& request, Function function) {
  const bool is_fp64 = request.precision() == Precision::float64;
  if (request.workload().numbers == Numbers::complex) {
    return is_fp64 ? function(std::complex<double>{}) : function(std::complex<float>{});
  }
  return is_fp64 ? function(double{}) : function(float{});
}

}  // namespace cometune::kernels::cpu
