#pragma once

#include "cometune/kernels/two_way_plan.hpp"

namespace cometune::kernels::cuda {

/// The request must meet no `output_table_objection`.
std::unique_ptr<Pass> make_by_output_pass(const Request& request, Direction direction,
                                          Memory memory);

}  // namespace cometune::kernels::cuda
