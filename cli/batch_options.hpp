#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "cometune/kernels/workload.hpp"

namespace cometune::cli {

/// The options that describe batches without a file.
class BatchOptions {
 public:
  void declare(Arguments& arguments);

  /// A workload for each combination of the sizes; none if no size was given. Throws InputError.
  std::vector<kernels::Workload> workloads() const;

 private:
  kernels::Workload workload_of(kernels::Batch batch) const;

  std::vector<std::string> rows_;
  std::vector<std::string> columns_;
  std::vector<std::string> counts_;
  std::vector<std::string> vectors_;
  std::optional<std::string> numbers_;
  bool row_major_ = false;
  bool by_pointers_ = false;
};

}  // namespace cometune::cli
