#pragma once

// The one header that a user of the library needs: describe a Workload, make a Request for a
// device and an accuracy class, plan it as a BatchedGemv, and apply that.

#include <memory>
#include <string>
#include <type_traits>

#include "cometune/base/error.hpp"
#include "cometune/kernels/variant.hpp"
#include "cometune/kernels/workload_builder.hpp"
#include "cometune/kernels/workload_file.hpp"

namespace cometune::kernels {

using cometune::Buffer;
using cometune::Device;
using cometune::DeviceInfo;
using cometune::DeviceKind;
using cometune::list_gpus;
using cometune::Memory;
using cometune::open_device;
using cometune::Stream;

/// A Plan whose pointers are typed: `double` for the fp64 class, `float` for the others.
template <typename Number>
class BatchedGemv {
  static_assert(std::is_same_v<Number, float> || std::is_same_v<Number, double>);

 public:
  /// Without a profile: the cost model chooses the kernel.
  explicit BatchedGemv(const Request& request) : BatchedGemv(request, default_candidate(request)) {}

  /// With a kernel of the caller's choice, such as the one that profiles::choose_kernel finds.
  BatchedGemv(const Request& request, const Candidate& candidate) {
    if (bytes_per_number(request.precision()) != sizeof(Number)) {
      throw InputError("the fp64 class needs BatchedGemv<double>, the others BatchedGemv<float>");
    }
    plan_ = make_plan(request, candidate);
    kernel_ = describe(request, candidate);
  }

  /// The buffer must stay alive and unchanged until the next call of this.
  void update_matrices(const Number* matrices, Stream stream = nullptr) {
    plan_->update_matrices(matrices, stream);
  }

  /// y ← α · (operator · x) + β · y
  void apply(const Number* x, Number* y, Scalars scalars = {}, Stream stream = nullptr) {
    plan_->apply(x, y, scalars, stream);
  }

  /// x ← α · (operatorᵀ · y) + β · x
  void apply_transposed(const Number* y, Number* x, Scalars scalars = {}, Stream stream = nullptr) {
    plan_->apply_transposed(y, x, scalars, stream);
  }

  /// The variant and its settings, in words.
  const std::string& kernel() const { return kernel_; }

  /// Device memory that the plan holds.
  std::size_t bytes() const { return plan_->bytes(); }

 private:
  std::unique_ptr<Plan> plan_;
  std::string kernel_;
};

}  // namespace cometune::kernels
