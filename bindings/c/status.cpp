#include "cometune/bindings/c/status.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <new>
#include <string>

#include "cometune/base/outputs.hpp"

namespace cometune::bindings {
namespace {

thread_local std::string last_message;

cometune_status failed(cometune_status status, std::string message) {
  last_message = std::move(message);
  return status;
}

std::string with_settings(const Error& error) {
  std::string names = fmt::to_string(fmt::join(error.settings(), ", "));
  std::ranges::replace(names, '-', '_');
  return names.empty() ? error.what() : fmt::format("{} (see {})", error.what(), names);
}

}  // namespace

cometune_status status_of_exception() noexcept {
  try {
    throw;
  } catch (const ProtectedFile& error) {
    return failed(COMETUNE_INPUT_ERROR,
                  fmt::format("{}; move it, write somewhere else, or set force", error.what()));
  } catch (const InputError& error) {
    return failed(COMETUNE_INPUT_ERROR, with_settings(error));
  } catch (const OutOfMemory& error) {
    return failed(COMETUNE_OUT_OF_MEMORY, with_settings(error));
  } catch (const NotConverged& error) {
    return failed(COMETUNE_NOT_CONVERGED, error.what());
  } catch (const Error& error) {
    return failed(COMETUNE_FAILURE, with_settings(error));
  } catch (const Stopped& error) {
    return failed(COMETUNE_STOPPED, error.what());
  } catch (const std::bad_alloc&) {
    return failed(COMETUNE_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return failed(COMETUNE_FAILURE, error.what());
  } catch (...) {
    return failed(COMETUNE_FAILURE, "a listener or a user's kernel threw an unknown exception");
  }
}

void refuse_null(const char* name) {
  throw InputError(fmt::format("the argument `{}` is NULL", name));
}

}  // namespace cometune::bindings

const char* cometune_message() {
  return cometune::bindings::last_message.c_str();
}
