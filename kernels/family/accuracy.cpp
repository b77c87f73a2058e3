#include "cometune/kernels/family/accuracy.hpp"

#include <fmt/format.h>

#include "cometune/base/error.hpp"

namespace cometune::kernels {

std::string_view name_of(Accuracy accuracy) {
  switch (accuracy) {
    case Accuracy::fp64:
      return "fp64";
    case Accuracy::fp32:
      return "fp32";
    case Accuracy::fast:
      break;
  }
  return "fast";
}

Accuracy parse_accuracy(std::string_view name) {
  for (const Accuracy accuracy : {Accuracy::fp64, Accuracy::fp32, Accuracy::fast}) {
    if (name == name_of(accuracy)) {
      return accuracy;
    }
  }
  throw InputError(fmt::format("'{}' is not an accuracy class; use fp64, fp32 or fast", name));
}

}  // namespace cometune::kernels
