#pragma once

#include "cometune/solver/comet/response/response.hpp"

namespace cometune::response {

/// The response of a mesh that has `outside` set. It has no batches, and so no known noise.
/// Throws InputError. See docs/formats/responses.md.
Response read_outside_response(const model::MeshType& type, const Basis& basis);

}  // namespace cometune::response
