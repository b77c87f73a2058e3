#pragma once

#include <mutex>
#include <string>

#include "cometune/base/reporter.hpp"
#include "cometune/cometune.h"

namespace cometune::bindings {

/// The caller's function for notes, warnings and progress, called by one thread at a time.
class Listener {
 public:
  void set(cometune_listener function, void* data);
  void tell(cometune_event event, const std::string& text, double fraction = 0);

  /// It passes on at most twenty reports of progress a second. This object must outlive it.
  Reporter reporter();

 private:
  std::mutex mutex_;
  cometune_listener function_ = nullptr;
  void* data_ = nullptr;
};

}  // namespace cometune::bindings
