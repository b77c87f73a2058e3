#pragma once

#include <memory>
#include <vector>

#include "cometune/kernels/gemv/random_data.hpp"
#include "cometune/kernels/gemv/tally.hpp"
#include "cometune/kernels/variant.hpp"

namespace cometune::kernels {

/// Makes a trial's data and its right answers on a device. Pointers are to that device's memory,
/// and the data never leave it.
class Checker {
 public:
  virtual ~Checker() = default;

  virtual void generate(Precision precision, void* buffer, const std::vector<Patch>& patches,
                        Recipe recipe) = 0;

  /// Sets `y` to the operator's result in FP64, by a route that no variant shares. Outside the
  /// `wanted` vectors it may be zero instead.
  virtual void compute_reference(const Request& request, const void* matrices, const void* x,
                                 const std::vector<Range>& wanted, Exact* y) = 0;

  /// How many flops of a workload the reference gets through while a user hardly waits.
  virtual double affordable_flops() const = 0;

  /// Compares `factor` · y with the reference, vector by vector.
  virtual std::vector<Tally> compare(Precision precision, const void* y, double factor,
                                     const Exact* reference, const std::vector<Range>& vectors) = 0;
};

std::unique_ptr<Checker> make_cpu_checker(Device& device);
std::unique_ptr<Checker> make_gpu_checker(Device& device);

}  // namespace cometune::kernels
