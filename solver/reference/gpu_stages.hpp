#pragma once

#include "cometune/solver/transport/generation.hpp"

namespace cometune::reference {

transport::Stages gpu_stages();

}  // namespace cometune::reference
