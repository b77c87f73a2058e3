#pragma once

#include <vector>

#include "cometune/solver/comet/response/response.hpp"

namespace cometune::comet {

/// By mesh type. Of a type that is not in its part, a rank has only the grid and the histories.
using Responses = std::vector<const response::Response*>;

inline Responses responses_of(const response::Library& library) {
  Responses responses;
  for (const response::Response& response : library) {
    responses.push_back(&response);
  }
  return responses;
}

}  // namespace cometune::comet
