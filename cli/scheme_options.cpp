#include "scheme_options.hpp"

#include <algorithm>

#include "cometune/base/error.hpp"

namespace cometune::cli {
namespace {

template <class Choice>
Choice named(const std::string& name, const std::vector<std::string>& names) {
  return static_cast<Choice>(std::ranges::find(names, name) - names.begin());
}

}  // namespace

void SchemeOptions::declare(Arguments& arguments) {
  arguments.choice("--method", comet::method_names, method,
                   "The solve's eigensolver (default two-level)");
  arguments.choice("--precision", comet::precision_names, precision,
                   "Of the solve (default: double, or mixed if the profiles say it is faster)");
  arguments.flag("--no-symmetry", no_symmetry,
                 "Solve without splitting responses by their mirrors");
}

comet::Scheme SchemeOptions::read() const {
  comet::Scheme scheme{.symmetry = !no_symmetry};
  if (method) {
    scheme.method = named<comet::Method>(*method, comet::method_names);
  }
  if (precision) {
    scheme.precision = named<comet::Precision>(*precision, comet::precision_names);
  }
  if (scheme.precision == comet::Precision::mixed && scheme.method != comet::Method::two_level) {
    throw InputError("--precision mixed is for --method two-level; choose single or double");
  }
  return scheme;
}

}  // namespace cometune::cli
