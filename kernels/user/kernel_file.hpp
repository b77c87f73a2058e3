#pragma once

#include <filesystem>
#include <string>

#include "cometune/kernels/user/description.hpp"

namespace cometune::kernels::user {

/// A user's kernel as it was read.
struct KernelFile {
  std::filesystem::path path;
  Form form = Form::cuda_source;
  std::string digest;
  std::string source;  ///< empty for a shared object
  Description description;
};

/// Runs none of the file's code, so no fault in that can harm the caller. Throws InputError.
KernelFile read_kernel_file(const std::filesystem::path& path);

}  // namespace cometune::kernels::user
