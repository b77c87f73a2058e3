#pragma once

#include <nanobind/nanobind.h>

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "cometune/cometune.h"

// The Python module uses only the C interface, so one library serves every version of Python.
namespace cometune::python {

namespace nb = nanobind;

template <class Object, void (*destroy)(Object*)>
struct Destroyer {
  void operator()(Object* object) const { destroy(object); }
};

template <class Object, void (*destroy)(Object*)>
using Handle = std::unique_ptr<Object, Destroyer<Object, destroy>>;

/// Raises the exception of that name in cometune.errors.
[[noreturn]] void raise(const char* exception, const std::string& message);

/// Raises what a status stands for, with the thread's message.
void check(cometune_status status);

/// Never returns to a daemon thread of an interpreter that is ending.
void take_gil(PyThreadState* thread);

/// Runs a call of the C interface while other Python threads go on.
template <class Call>
cometune_status without_gil(Call call) {
  PyThreadState* thread = PyEval_SaveThread();
  const cometune_status status = call();
  take_gil(thread);
  return status;
}

/// Bytes that are not UTF-8, as in some paths, become replacement characters.
nb::str text_of(const std::string& bytes);

/// A C context that keeps what its listener hears, so that no thread of ours calls Python.
class Context {
 public:
  Context(const std::optional<std::string>& device,
          const std::optional<std::filesystem::path>& cache);

  cometune_context* get() const { return context_.get(); }

  /// Takes the (kind, text, fraction) of each event so far.
  nb::list take_events();

  /// Takes the events, and gives those that are warnings to Python's `warnings`.
  void pass_on_warnings();

 private:
  using Event = std::tuple<cometune_event, std::string, double>;

  std::vector<Event> take();

  std::mutex mutex_;
  std::vector<Event> events_;
  Handle<cometune_context, cometune_context_destroy> context_;
};

void define_products(nb::module_& module);
void define_solver(nb::module_& module);

}  // namespace cometune::python
