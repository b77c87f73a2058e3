#include "python.hpp"

namespace cometune::cli {
namespace {

const Registration view_registration("view", "Write a web page that shows a solved core",
                                     "cometune view c5g7 --png",
                                     std::make_unique<PythonCommand>("view"));

}  // namespace
}  // namespace cometune::cli
