#pragma once

#include <memory>
#include <string>

#include "cometune/bindings/c/environment.hpp"
#include "cometune/cometune.h"
#include "cometune/kernels/variant.hpp"

/// The plan of the kernel that the profiles advise. Its users hold a DeviceScope.
struct cometune_plan {
  cometune_plan(cometune::bindings::Environment& environment,
                const cometune::kernels::Request& request);
  /// Throws InputError if the batch is not valid.
  cometune_plan(cometune::bindings::Environment& environment, const cometune_batch& batch);

  std::shared_ptr<cometune::Device> device;
  cometune::kernels::Registry registry;  ///< keeps a user's kernel alive
  std::unique_ptr<cometune::kernels::Plan> plan;
  std::string kernel;
  std::string reason;
};
