#pragma once

#include <functional>
#include <memory>

#include "cometune/kernels/variant.hpp"

namespace cometune::kernels {

/// One direction of a plan.
class Pass {
 public:
  virtual ~Pass() = default;

  /// Packs the matrices or remembers where they are. Always precedes the first `apply`.
  virtual void update(const void* matrices, Stream stream) = 0;
  virtual void apply(const void* input, void* output, Scalars scalars, Stream stream) = 0;

  virtual std::size_t bytes() const { return 0; }
};

/// The request that it gets outlives the pass.
using PassMaker = std::function<std::unique_ptr<Pass>(const Request&, Direction)>;

/// Makes the pass for the request's direction at once, and the other on its first use.
/// `select_device`, if given, precedes all calls.
std::unique_ptr<Plan> make_two_way_plan(const Request& request, PassMaker make_pass,
                                        void (*select_device)(const Device&) = nullptr);

}  // namespace cometune::kernels
