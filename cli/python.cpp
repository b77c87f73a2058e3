#include "python.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>

#include "cometune/base/error.hpp"
#include "cometune/base/installation.hpp"
#include "cometune/tuning/worker/unbound_thread.hpp"

namespace cometune::cli {
namespace {

std::string interpreter() {
  if (const char* chosen = std::getenv("COMETUNE_PYTHON"); chosen != nullptr && *chosen != '\0') {
    return chosen;
  }
  const std::filesystem::path own = program_prefix() / "venv/bin/python";
  return std::filesystem::exists(own) ? own.string() : "python3";
}

/// The words that start the package which came with this program.
std::vector<std::string> start_package() {
  // pip puts the whole tree inside the package, and its launcher names the interpreter.
  const std::filesystem::path from_pip = program_prefix() / "__main__.py";
  if (std::filesystem::exists(from_pip)) {
    return {interpreter(), "-P", from_pip};
  }
  const std::filesystem::path folder = data_folder() / "python";
  std::string search = folder;
  if (const char* before = std::getenv("PYTHONPATH"); before != nullptr && *before != '\0') {
    search += std::string(":") + before;
  }
  setenv("PYTHONPATH", search.c_str(), 1);
  // -P keeps the package's own files from shadowing Python's modules. With -m, a missing numpy
  // would be a traceback before __main__.py could explain it.
  return {interpreter(), "-P", folder / "cometune/__main__.py"};
}

}  // namespace

int run_python(const std::string& command, const std::vector<std::string>& words,
               const std::string& input) {
  setenv("COMETUNE_PROGRAM", std::filesystem::canonical("/proc/self/exe").c_str(), 1);
  std::vector<std::string> line = start_package();
  line.push_back(command);
  line.insert(line.end(), words.begin(), words.end());
  std::vector<char*> pointers(line.size() + 1);
  for (std::size_t index = 0; index < line.size(); ++index) {
    pointers[index] = line[index].data();
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> feed(
      input.empty() ? nullptr : std::tmpfile(), std::fclose);
  if (!input.empty()) {
    if (!feed || std::fputs(input.c_str(), feed.get()) < 0 ||
        std::fseek(feed.get(), 0, SEEK_SET) != 0) {
      throw Failure(fmt::format("cannot write a temporary file: {}", std::strerror(errno)));
    }
    posix_spawn_file_actions_adddup2(&actions, fileno(feed.get()), STDIN_FILENO);
  }
  std::fflush(stdout);
  pid_t child = 0;
  const tuning::UnboundThread unbound;
  const int error = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw Failure(fmt::format("cannot start {} ({}); set COMETUNE_PYTHON to Python 3.11 or later",
                              line[0], std::strerror(error)));
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

}  // namespace cometune::cli
