#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace cometune {

/// The message names the cause and the remedy.
class Error : public std::runtime_error {
 public:
  /// `settings` names those that the remedy would change, for a front end to spell in its own way.
  explicit Error(const std::string& message, std::initializer_list<const char*> settings = {})
      : std::runtime_error(message), settings_(settings) {}

  const std::vector<const char*>& settings() const { return settings_; }

 private:
  std::vector<const char*> settings_;
};

/// The user's input or usage is wrong. Exit status 2.
class InputError : public Error {
 public:
  using Error::Error;
};

/// Valid work could not be finished. Exit status 1.
class Failure : public Error {
 public:
  using Error::Error;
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
