#pragma once

// The one header that a user of the library needs: describe a Workload, make a Request for a
// device and an accuracy class, plan it as a BatchedGemv, and apply that.

#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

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

/// A Plan whose pointers are typed. `Number` is `double` for the fp64 class and `float` for the
/// others, or the `std::complex` of that. `Entry` is that of the matrices: for fp16 and bf16, any
/// type of two bytes.
template <typename Number, typename Entry = Number>
class BatchedGemv {
 public:
  /// Without a profile: the cost model chooses a kernel for each direction.
  explicit BatchedGemv(const Request& request) : BatchedGemv(request, default_candidate(request)) {
    // Two plans of other workloads might each hold a copy of the matrices.
    if (!request.batches().empty()) {
      request_ = request;
    }
  }

  /// With a kernel of the caller's choice, such as the one that profiles::choose_kernel finds.
  BatchedGemv(const Request& request, const Candidate& candidate)
      : by_pointers_(request.given().by_pointers) {
    if ((request.given().numbers == Numbers::complex) == std::is_floating_point_v<Number>) {
      throw InputError("complex workloads, and no others, need BatchedGemv<std::complex<...>>");
    }
    if (request.vector_number_bytes() != sizeof(Number)) {
      throw InputError("the fp64 class needs BatchedGemv<double>, the others BatchedGemv<float>");
    }
    if (request.matrix_number_bytes() != sizeof(Entry)) {
      throw InputError("fp16 and bf16 matrices, and no others, need an Entry of two bytes");
    }
    plan_ = make_plan(request, candidate);
    kernel_ = describe(request, candidate);
  }

  /// The buffer must stay alive and unchanged until the next call of this.
  void update_matrices(const Entry* matrices, Stream stream = nullptr) {
    update(matrices, false, stream);
  }

  /// y ← α · (operator · x) + β · y
  void apply(const Number* x, Number* y, Scalars scalars = {}, Stream stream = nullptr) {
    require_addressing(false);
    plan_->apply(x, y, scalars, stream);
  }

  /// x ← α · (operatorᵀ · y) + β · x
  void apply_transposed(const Number* y, Number* x, Scalars scalars = {}, Stream stream = nullptr) {
    require_addressing(false);
    run_transposed(y, x, scalars, stream);
  }

  /// These three are for a workload `by_pointers`. The arrays are in the device's memory too.
  void update_matrix_pointers(const Entry* const* matrices, Stream stream = nullptr) {
    update(static_cast<const void*>(matrices), true, stream);
  }
  void apply_pointers(const Number* const* x, Number** y, Scalars scalars = {},
                      Stream stream = nullptr) {
    require_addressing(true);
    plan_->apply(static_cast<const void*>(x), static_cast<void*>(y), scalars, stream);
  }
  void apply_transposed_pointers(const Number* const* y, Number** x, Scalars scalars = {},
                                 Stream stream = nullptr) {
    require_addressing(true);
    run_transposed(static_cast<const void*>(y), static_cast<void*>(x), scalars, stream);
  }

  /// The variant and its settings, in words.
  const std::string& kernel() const { return kernel_; }

  /// Device memory that the plan holds.
  std::size_t bytes() const { return plan_->bytes() + (transposed_ ? transposed_->bytes() : 0); }

 private:
  void require_addressing(bool by_pointers) const {
    if (by_pointers != by_pointers_) {
      throw InputError("a workload by_pointers, and no other, needs the calls that take pointers");
    }
  }

  void update(const void* matrices, bool by_pointers, Stream stream) {
    require_addressing(by_pointers);
    plan_->update_matrices(matrices, stream);
    new_matrices_ = matrices;
  }

  void run_transposed(const void* y, void* x, Scalars scalars, Stream stream) {
    if (!request_) {
      plan_->apply_transposed(y, x, scalars, stream);
      return;
    }
    if (!transposed_) {
      const Request request = request_->transposed();
      transposed_ = make_plan(request, default_candidate(request));
    }
    if (const std::optional<const void*> matrices = std::exchange(new_matrices_, {})) {
      transposed_->update_matrices(*matrices, stream);
    }
    transposed_->apply(y, x, scalars, stream);
  }

  bool by_pointers_;
  std::unique_ptr<Plan> plan_;
  std::string kernel_;
  std::optional<Request> request_;  ///< if the transposed direction gets a plan of its own
  std::unique_ptr<Plan> transposed_;
  std::optional<const void*> new_matrices_;  ///< that this plan has yet to see
};

}  // namespace cometune::kernels
