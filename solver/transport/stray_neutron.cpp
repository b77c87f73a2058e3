#include "cometune/solver/transport/stray_neutron.hpp"

#include <fmt/format.h>

#include "cometune/base/error.hpp"

namespace cometune::transport {

void report_undefined_region(const std::string& mesh, Vector position) {
  throw InputError(fmt::format(
      "mesh '{}' has no material at x = {:.6g}, y = {:.6g}, z = {:.6g} cm from its centre; "
      "fill that region",
      mesh, position.x, position.y, position.z));
}

void report_endless_history(const std::string& mesh) {
  throw InputError(fmt::format(
      "a neutron in mesh '{}' was neither absorbed nor lost in {} collisions; check that its "
      "materials scatter less than their total, with negative terms counted as positive, or cut "
      "the mesh smaller",
      mesh, most_collisions));
}

}  // namespace cometune::transport
