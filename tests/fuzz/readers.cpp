// libFuzzer's entry for scripts/fuzz. A reader may accept its file or throw InputError; anything
// else is a finding.

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>

#include "cometune/base/error.hpp"
#include "cometune/kernels/workload_file.hpp"
#include "cometune/solver/model/reader/read_problem.hpp"
#include "cometune/tuning/profiles/profile.hpp"
#include "cometune/tuning/search/t4.hpp"
#include "scratch_folder.hpp"

namespace cometune::testing {
namespace {

using Path = std::filesystem::path;

std::function<void(const Path&)> chosen_reader() {
  const std::map<std::string, std::function<void(const Path&)>> readers = {
      {"problem", [](const Path& file) { model::read_problem(file); }},
      {"workload", [](const Path& file) { kernels::read_workload(file); }},
      {"profile", [](const Path& file) { profiles::to_json_text(profiles::read_profile(file)); }},
      {"journal", [](const Path& file) { tuning::to_t4(tuning::Journal(file)); }}};
  const char* name = std::getenv("COMETUNE_FUZZ_READER");
  return readers.at(name != nullptr ? name : "problem");
}

}  // namespace
}  // namespace cometune::testing

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const cometune::testing::ScratchFolder folder;
  static const auto read = cometune::testing::chosen_reader();
  try {
    read(folder.write("input", std::string(bytes, bytes + size)));
  } catch (const cometune::InputError&) {
    return 0;
  }
  return 0;
}
