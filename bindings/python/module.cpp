// cometune._native. scripts/cometune/_native.pyi describes it, and the package wraps it for users.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "handles.hpp"

namespace cometune::python {

nb::str text_of(const std::string& bytes) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

void take_gil(PyThreadState* thread) {
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    // Python ends such a thread by unwinding it, which our destructors and nanobind cannot bear.
    while (true) {
      pause();
    }
  }
}

void raise(const char* exception, const std::string& message) {
  const nb::object type = nb::module_::import_("cometune.errors").attr(exception);
  PyErr_SetObject(type.ptr(), text_of(message).ptr());
  throw nb::python_error();
}

void check(cometune_status status) {
  if (status == COMETUNE_INPUT_ERROR) {
    raise("InputError", cometune_message());
  }
  if (status == COMETUNE_NOT_CONVERGED) {
    raise("NotConvergedError", cometune_message());
  }
  if (status != COMETUNE_OK) {
    raise("CometuneError", cometune_message());
  }
}

Context::Context(const std::optional<std::string>& device,
                 const std::optional<std::filesystem::path>& cache) {
  cometune_context* made = nullptr;
  check(without_gil([&] {
    return cometune_context_create(device ? device->c_str() : nullptr,
                                   cache ? cache->c_str() : nullptr, &made);
  }));
  context_.reset(made);
  const auto keep = [](cometune_event event, const char* text, double fraction, void* data) {
    Context& context = *static_cast<Context*>(data);
    const std::lock_guard lock(context.mutex_);
    context.events_.emplace_back(event, text, fraction);
  };
  check(cometune_set_listener(made, keep, this));
}

std::vector<Context::Event> Context::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(events_, {});
}

nb::list Context::take_events() {
  nb::list events;
  for (const auto& [event, text, fraction] : take()) {
    const char* kind = std::array{"note", "warning", "progress"}.at(event);
    events.append(nb::make_tuple(kind, text_of(text), fraction));
  }
  return events;
}

void Context::pass_on_warnings() {
  for (const auto& [event, text, fraction] : take()) {
    if (event == COMETUNE_WARNING) {
      nb::module_::import_("warnings").attr("warn")(text_of(text));
    }
  }
}

}  // namespace cometune::python

NB_MODULE(_native, module) {
  using namespace cometune::python;
  using namespace nb::literals;
  // Contexts are kept until the process ends.
  nb::set_leak_warnings(false);
  module.def("release_threads", cometune_release_threads);
  nb::class_<Context>(module, "Context")
      .def(nb::init<std::optional<std::string>, std::optional<std::filesystem::path>>(),
           "device"_a.none(), "cache"_a.none())
      .def("take_events", &Context::take_events)
      .def("load_kernel",
           [](const Context& context, const std::filesystem::path& file) {
             check(without_gil([&] { return cometune_load_kernel(context.get(), file.c_str()); }));
           })
      .def("forget_plans",
           [](const Context& context) {
             check(without_gil([&] { return cometune_forget_plans(context.get()); }));
           })
      .def("synchronize", [](const Context& context) {
        check(without_gil([&] { return cometune_synchronize(context.get(), nullptr); }));
      });
  define_products(module);
  define_solver(module);
}
