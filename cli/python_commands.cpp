// The commands that scripts/cometune/commands/NAME.py carries out, their options and help included.
#include <utility>

#include "command.hpp"
#include "python.hpp"

namespace cometune::cli {
namespace {

class PythonCommand : public Command {
 public:
  explicit PythonCommand(std::string name) : name_(std::move(name)) {}

  void declare(Arguments& arguments) override { arguments.pass_through(words_); }
  int run() override { return run_python(name_, words_); }

 private:
  std::string name_;
  std::vector<std::string> words_;
};

Registration in_python(const std::string& name, const std::string& summary) {
  return {name, summary, "", std::make_unique<PythonCommand>(name)};
}

const Registration python_registrations[] = {
    in_python("convert", "Turn an OpenMC multigroup model into a problem file"),
    in_python("diff", "Compare two cores, or one with published pin powers"),
    in_python("report", "Draw the results of bench as a page, pictures and a table"),
    in_python("study", "Show how the answer converges, or how the solve scales"),
    in_python("view", "Write a web page that shows a solved core")};

}  // namespace
}  // namespace cometune::cli
