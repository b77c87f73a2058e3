#include "python.hpp"

namespace cometune::cli {
namespace {

const Registration diff_registration("diff", "Compare two cores, or one with published pin powers",
                                     "cometune diff c5g7 datasets/c5g7-2d-pin-powers.csv",
                                     std::make_unique<PythonCommand>("diff"));

}  // namespace
}  // namespace cometune::cli
