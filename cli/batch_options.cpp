#include "batch_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <sstream>

#include "cometune/base/error.hpp"
#include "cometune/kernels/workload_builder.hpp"

namespace cometune::cli {
namespace {

constexpr std::size_t most_shapes = 1000;

/// Without a count, a batch has about this many numbers, which no cache holds.
constexpr double usual_numbers = 64e6;

void require_few(double shapes) {
  if (shapes > most_shapes) {
    throw InputError(fmt::format("these sizes make more than {} shapes; list fewer", most_shapes));
  }
}

/// Reads N; FIRST:LAST, which doubles; or FIRST:LAST:STEP, which adds.
void read_range(const std::string& word, std::int64_t most, std::vector<std::int64_t>& sizes) {
  std::vector<std::int64_t> parts;
  std::istringstream text(word + ":");
  for (std::string part; std::getline(text, part, ':');) {
    read_word(part, parts);
  }
  const std::int64_t last = parts[parts.size() == 1 ? 0 : 1];
  if (parts.size() > 3 || last < parts[0]) {
    throw InputError(
        fmt::format("'{}' is not N, FIRST:LAST or FIRST:LAST:STEP, with FIRST at most LAST", word));
  }
  if (std::ranges::min(parts) < 1 || std::ranges::max(parts) > most) {
    throw InputError(fmt::format("'{}' has a number that is not from 1 to {}", word, most));
  }
  for (std::int64_t size = parts[0]; size <= last; size += parts.size() == 3 ? parts[2] : size) {
    if (std::ranges::count(sizes, size) == 0) {
      sizes.push_back(size);
    }
    require_few(sizes.size());
  }
}

/// A 0 stands for an option that was not given.
std::vector<std::int64_t> read_sizes(const char* option, const std::vector<std::string>& words,
                                     std::int64_t most) {
  std::vector<std::int64_t> sizes;
  try {
    for (const std::string& word : words) {
      read_range(word, most, sizes);
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", option, error.what()));
  }
  return sizes.empty() ? std::vector<std::int64_t>{0} : sizes;
}

/// Fills in what was not given.
kernels::Batch completed(kernels::Batch batch) {
  batch.rows = batch.rows == 0 ? batch.columns : batch.rows;
  batch.columns = batch.columns == 0 ? batch.rows : batch.columns;
  batch.vectors = std::max<std::int64_t>(batch.vectors, 1);
  if (batch.count == 0) {
    const double numbers =
        1.0 * batch.rows * batch.columns + batch.vectors * (1.0 * batch.rows + batch.columns);
    batch.count = static_cast<std::int64_t>(std::max(usual_numbers / numbers, 1.0));
  }
  return batch;
}

}  // namespace

void BatchOptions::declare(Arguments& arguments) {
  arguments.list(
      "--rows", "SIZES", rows_,
      "In place of a TARGET, a batch of matrices with this many rows. SIZES are like 8 or 4,8,12; "
      "4:64 doubles, and 4:64:4 adds 4");
  arguments.list("--columns", "SIZES", columns_, "Its columns (default: as many as rows)");
  arguments.list("--count", "SIZES", counts_,
                 "Its matrices (default: enough for 64 million numbers)");
  arguments.list("--vectors", "SIZES", vectors_, "The vectors for each matrix (default: 1)");
  arguments.choice("--numbers", {kernels::numbers_names.begin(), kernels::numbers_names.end()},
                   numbers_,
                   "Its numbers; with fp16 and bf16 the vectors are FP32 (default: real)");
  arguments.flag("--row-major", row_major_, "Its matrices are stored row by row");
  arguments.flag("--pointers", by_pointers_,
                 "Its matrices and vectors are given by arrays of pointers");
}

kernels::Workload BatchOptions::workload_of(kernels::Batch batch) const {
  const std::string numbers = numbers_.value_or("real");
  kernels::WorkloadBuilder builder;
  kernels::Workload& workload = builder.workload;
  workload.name = fmt::format("{}x{}-count{}-vectors{}{}{}{}", batch.rows, batch.columns,
                              batch.count, batch.vectors, numbers == "real" ? "" : "-" + numbers,
                              row_major_ ? "-row-major" : "", by_pointers_ ? "-pointers" : "");
  workload.numbers = static_cast<kernels::Numbers>(
      std::ranges::find(kernels::numbers_names, numbers) - kernels::numbers_names.begin());
  workload.row_major = row_major_;
  workload.by_pointers = by_pointers_;
  builder.add_batch(batch);
  if (std::max({workload.matrices_size, workload.x_size, workload.y_size}) >
      kernels::largest_size) {
    throw InputError(fmt::format("{} has more than 2^48 numbers; lower its sizes", workload.name));
  }
  return workload;
}

std::vector<kernels::Workload> BatchOptions::workloads() const {
  if (rows_.empty() && columns_.empty()) {
    refuse_unused(!counts_.empty(), "--count", "without --rows");
    refuse_unused(!vectors_.empty(), "--vectors", "without --rows");
    refuse_unused(numbers_.has_value(), "--numbers", "without --rows");
    refuse_unused(row_major_, "--row-major", "without --rows");
    refuse_unused(by_pointers_, "--pointers", "without --rows");
    return {};
  }
  constexpr std::int64_t longest_side = std::numeric_limits<std::int32_t>::max();
  const std::vector all_rows = read_sizes("--rows", rows_, longest_side);
  const std::vector all_columns = read_sizes("--columns", columns_, longest_side);
  const std::vector counts = read_sizes("--count", counts_, kernels::largest_size);
  const std::vector all_vectors = read_sizes("--vectors", vectors_, kernels::largest_size);
  require_few(1.0 * all_rows.size() * all_columns.size() * counts.size() * all_vectors.size());
  std::vector<kernels::Workload> workloads;
  for (const std::int32_t rows : all_rows) {
    for (const std::int32_t columns : all_columns) {
      for (const std::int64_t count : counts) {
        for (const std::int64_t vectors : all_vectors) {
          workloads.push_back(workload_of(completed({rows, columns, count, vectors})));
        }
      }
    }
  }
  return workloads;
}

}  // namespace cometune::cli
