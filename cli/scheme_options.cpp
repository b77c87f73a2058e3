#include "scheme_options.hpp"

#include <algorithm>

#include "cometune/kernels/error.hpp"

namespace cometune::cli {
namespace {

template <class Choice>
Choice named(const std::string& name, const std::vector<std::string>& names) {
  return static_cast<Choice>(std::ranges::find(names, name) - names.begin());
}

}  // namespace

void SchemeOptions::declare(Arguments& arguments) {
  arguments.choice("--method", core::method_names(), method,
                   "The solve's eigensolver (default two-level)");
  arguments.choice("--precision", core::precision_names(), precision,
                   "Of the solve (default: double, or mixed if the profiles say it is faster)");
  arguments.flag("--no-symmetry", no_symmetry,
                 "Solve without splitting responses by their mirrors");
}

core::Scheme SchemeOptions::read() const {
  core::Scheme scheme{.symmetry = !no_symmetry};
  if (method) {
    scheme.method = named<core::Method>(*method, core::method_names());
  }
  if (precision) {
    scheme.precision = named<core::Precision>(*precision, core::precision_names());
  }
  if (scheme.precision == core::Precision::mixed && scheme.method != core::Method::two_level) {
    throw InputError("--precision mixed is for --method two-level; choose single or double");
  }
  return scheme;
}

}  // namespace cometune::cli
