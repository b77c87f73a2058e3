#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "arguments.hpp"
#include "cometune/solver/model/reader/read_problem.hpp"

namespace cometune::cli {

/// A problem file, and what the command line may override in it.
struct ProblemOptions {
  std::filesystem::path file;
  std::optional<int> space;
  std::optional<int> angle;
  std::optional<std::string> histories;
  std::optional<std::uint64_t> seed;
  bool pin_details = false;
  std::optional<int> face_groups;
  std::optional<double> target_error;

  void declare(Arguments& arguments);

  /// Prints the file's warnings. Throws InputError.
  model::Problem read(model::Tracking tracking = model::Tracking::within_meshes) const;

  /// The same with the sizes of a solve's first responses. Their spectra are placeholders.
  model::Problem read_for_sizes() const;

  /// For `k_bound`. Throws InputError.
  double target() const;
};

}  // namespace cometune::cli
