// The only file that compiles CLI11.
#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <map>

#include "cometune/base/error.hpp"
#include "cometune/ranks/launch.hpp"
#include "cometune/solver/model/spelling.hpp"
#include "command.hpp"
#include "launched.hpp"

namespace cometune::cli {
namespace {

struct Entry {
  std::string summary;
  std::string example;
  std::unique_ptr<Command> command;
};

std::map<std::string, Entry>& commands() {
  static std::map<std::string, Entry> entries;
  return entries;
}

std::string typed_command;

std::string quoted_for_shell(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n\"'\\$`*?[]{}()<>|&;#~!") == std::string::npos) {
    return word;
  }
  std::string quoted = "'";
  for (const char letter : word) {
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return quoted + "'";
}

/// Names the nearest command or option, if that is what a word which nothing took was meant for.
void refuse_misspelling(const CLI::App& program) {
  model::Names known;
  if (program.get_subcommands().empty()) {
    for (const auto& [name, entry] : commands()) {
      if (!entry.summary.empty()) {
        known.push_back(name);
      }
    }
    for (const std::string& word : program.remaining()) {
      if (!word.starts_with('-')) {
        throw InputError("there is no command " + model::quote(word) + "; " +
                         model::suggest(word, known));
      }
    }
    return;
  }
  const CLI::App& command = *program.get_subcommands().front();
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) {
      known.push_back("--" + name);
    }
  }
  for (const std::string& word : command.remaining()) {
    const std::string name = word.substr(0, word.find('='));
    if (name.starts_with("--") && name != "--") {
      throw InputError(command.get_name() + " has no option " + model::quote(name) + "; " +
                       model::suggest(name, known));
    }
  }
}

}  // namespace

void refuse_unused(bool is_given, const std::string& option, const std::string& reason) {
  if (is_given) {
    throw InputError(option + " has no effect " + reason + "; leave it out");
  }
}

void Arguments::add(const Declaration& declaration, const Reader& read) {
  const auto read_all = [read, names = declaration.names](const CLI::results_t& words) {
    try {
      for (const std::string& word : words) {
        read(word);
      }
    } catch (const InputError& error) {
      throw InputError(names.substr(names.rfind(',') + 1) + ": " + error.what());
    }
    return true;
  };
  CLI::Option* option = command_->add_option(declaration.names, read_all, declaration.help);
  option->type_name(declaration.placeholder)->required(declaration.required);
  if (declaration.many) {
    // One word at a time for an option, so that it does not swallow the positionals after it.
    option->expected(1, -1)->allow_extra_args(option->get_positional())->take_all();
  }
  if (declaration.commas) {
    option->delimiter(',');
  }
  if (!declaration.choices.empty()) {
    option->check(CLI::IsMember(declaration.choices));
  }
}

void Arguments::flag(const std::string& names, bool& value, const std::string& help) {
  command_->add_flag_callback(names, [&value] { value = true; }, help);
}

void Arguments::pass_through(std::vector<std::string>& words) {
  command_->set_help_flag();
  command_->prefix_command();
  command_->callback([&words, command = command_] { words = command->remaining(); });
}

Registration::Registration(std::string name, std::string summary, std::string example,
                           std::unique_ptr<Command> command) {
  commands()[std::move(name)] = {std::move(summary), std::move(example), std::move(command)};
}

const std::string& command_line() {
  return typed_command;
}

int run_command(int argc, char** argv) {
  typed_command = "cometune";
  for (int index = 1; index < argc; ++index) {
    typed_command += " " + quoted_for_shell(argv[index]);
  }

  CLI::App program("Tunes batched matrix-vector products, and solves reactor cores with them.",
                   "cometune");
  program.set_version_flag("--version", "cometune " COMETUNE_VERSION);
  program.require_subcommand(0, 1);
  program.footer("Example:\n  cometune example c5g7-2d\n  cometune solve c5g7-2d.yaml -o c5g7");
  for (auto& [name, entry] : commands()) {
    CLI::App* command = program.add_subcommand(name, entry.summary);
    command->group(entry.summary.empty() ? "" : "Commands");
    command->footer("Example:\n  " + entry.example);
    Arguments arguments(*command);
    entry.command->declare(arguments);
  }

  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return ranks::launch().rank == 0 ? program.exit(request) : 0;
  } catch (const CLI::ParseError& error) {
    refuse_misspelling(program);
    throw InputError(std::string(error.what()) + "\nRun with --help for the usage.");
  }
  if (program.get_subcommands().empty()) {
    throw InputError("name a command\n\n" + program.help());
  }
  const std::string name = program.get_subcommands().front()->get_name();
  return run_on_ranks(name, *commands().at(name).command);
}

}  // namespace cometune::cli
