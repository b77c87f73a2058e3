#include "python.hpp"

namespace cometune::cli {
namespace {

const Registration report_registration("report",
                                       "Draw the results of bench as a page, pictures and a table",
                                       "cometune report bench.json -o report",
                                       std::make_unique<PythonCommand>("report"));

}  // namespace
}  // namespace cometune::cli
