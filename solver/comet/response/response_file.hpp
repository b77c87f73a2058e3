#pragma once

#include <filesystem>
#include <string>

#include "cometune/solver/comet/response/response.hpp"

namespace cometune::response {

/// What a stored response was made for.
struct ResponseLabel {
  const model::MeshType& type;
  const Basis& basis;
  std::string key;  ///< hash of everything that the response depends on, but k and histories
  std::uint64_t seed = 0;
};

/// Writes the file in one step. See docs/formats/responses.md.
void write_response(const std::filesystem::path& path, const ResponseLabel& label,
                    const Response& response);

/// Throws Failure if the file is damaged, of a newer format, or made for something else.
Response read_response(const std::filesystem::path& path, const ResponseLabel& label);

}  // namespace cometune::response
