#include "python.hpp"

namespace cometune::cli {
namespace {

const Registration convert_registration("convert",
                                        "Turn an OpenMC multigroup model into a problem file",
                                        "cometune convert model.xml -o problem.yaml",
                                        std::make_unique<PythonCommand>("convert"));

}  // namespace
}  // namespace cometune::cli
