#pragma once

#include <string>

#include "cometune/solver/model/problem.hpp"
#include "cometune/tuning/profiles/stored_json.hpp"

namespace cometune::cli {

/// Has scripts/cometune/commands/draw.py draw the layers and meshes of a problem, of which
/// `description` is what `check --json` prints. Returns the exit status.
int draw(const model::Problem& problem, profiles::Json description, const std::string& file,
         bool force);

}  // namespace cometune::cli
