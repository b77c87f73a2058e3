#pragma once

#include <atomic>
#include <memory>

#include "cometune/bindings/c/environment.hpp"
#include "cometune/bindings/c/plan_cache.hpp"

struct cometune_context {
  std::shared_ptr<cometune::bindings::Environment> environment;
  cometune::bindings::PlanCache plans{*environment};
  std::atomic<cometune::Stream> stream = nullptr;  ///< of the calls with the arguments of cuBLAS
};
