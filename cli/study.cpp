#include "python.hpp"

namespace cometune::cli {
namespace {

const Registration study_registration("study",
                                      "Show how the answer converges, or how the solve scales",
                                      "cometune study convergence datasets/c5g7-2d.yaml -o study",
                                      std::make_unique<PythonCommand>("study"));

}  // namespace
}  // namespace cometune::cli
