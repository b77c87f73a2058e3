#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cometune/tuning/search/session.hpp"
#include "common_options.hpp"
#include "progress.hpp"
#include "targets.hpp"

namespace cometune::cli {

/// The options that `tune` and `bench` share.
struct SearchOptions {
  std::vector<std::string> kernels;
  std::vector<std::string> knobs;
  std::vector<std::string> memories;
  bool cold = false;
  bool fresh = false;
  std::uint64_t seed = 1;
  std::optional<double> timeout;

  void declare(Arguments& arguments);

  /// Throws InputError for a kernel or a kind of memory that the device does not have.
  tuning::Scope scope(const Variants& variants) const;
  tuning::WorkerOptions worker() const;
  tuning::SessionOptions session(const CommonOptions& common) const;
};

/// Throws InputError if an option's number of seconds is negative.
void require_seconds(const char* option, double seconds);

}  // namespace cometune::cli
