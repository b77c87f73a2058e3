#pragma once

#include <exception>
#include <stdexcept>

#include "cometune/base/error.hpp"
#include "cometune/cometune.h"

namespace cometune::bindings {

/// It is no Failure, since the solver recovers from some of those by other means.
class Stopped : public std::runtime_error {
 public:
  Stopped() : std::runtime_error("the solve was stopped") {}
};

class NotConverged : public Failure {
 public:
  using Failure::Failure;
};

/// For a catch block: keeps the exception's message, and gives its status.
cometune_status status_of_exception() noexcept;

/// The body of a C function, which no exception may leave.
template <class Body>
cometune_status guarded(Body body) noexcept {
  try {
    body();
    return COMETUNE_OK;
  } catch (...) {
    return status_of_exception();
  }
}

[[noreturn]] void refuse_null(const char* name);

/// Throws InputError if the argument of that name is null.
template <class Pointee>
Pointee* required(Pointee* pointer, const char* name) {
  if (pointer == nullptr) {
    refuse_null(name);
  }
  return pointer;
}

}  // namespace cometune::bindings
