#pragma once

#include "cometune/solver/transport/generation.hpp"

namespace cometune::monte_carlo {

transport::Stages gpu_stages();

}  // namespace cometune::monte_carlo
