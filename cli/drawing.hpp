#pragma once

#include <string>

#include "cometune/base/stored_json.hpp"
#include "cometune/solver/model/problem.hpp"

namespace cometune::cli {

/// Has scripts/cometune/commands/draw.py draw the layers and meshes of a problem, of which
/// `description` is what `check --json` prints. Returns the exit status.
int draw(const model::Problem& problem, Json description, const std::string& file, bool force);

}  // namespace cometune::cli
