#include "cometune/base/installation.hpp"

namespace cometune {

std::filesystem::path program_prefix() {
  // Unlike canonical(), this still answers after an upgrade has replaced the program's file.
  std::error_code no_proc;
  return std::filesystem::read_symlink("/proc/self/exe", no_proc).parent_path().parent_path();
}

std::filesystem::path data_folder(const std::filesystem::path& prefix) {
  return prefix / "share/cometune";
}

}  // namespace cometune
