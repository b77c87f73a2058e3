#pragma once

#include <stdexcept>
#include <string>

namespace cometune {

/// The user's input or usage is wrong. The message names the cause and the remedy. Exit status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Valid work could not be finished. Exit status 1.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A device has too little memory for what was asked of it.
class OutOfMemory : public Failure {
 public:
  using Failure::Failure;
};

[[noreturn]] inline void broken_assumption(const char* condition, const char* file, int line) {
  throw std::logic_error(std::string("internal error: ") + condition + " does not hold at " + file +
                         ":" + std::to_string(line));
}

}  // namespace cometune

/// Guards against a programmer's error, in every build. Never use it for a user's input.
#define COMETUNE_ASSERT(condition) \
  ((condition) ? void(0) : ::cometune::broken_assumption(#condition, __FILE__, __LINE__))
