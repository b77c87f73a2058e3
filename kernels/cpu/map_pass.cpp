#include "cometune/kernels/cpu/map_pass.hpp"

#include <algorithm>
#include <array>

#include "cometune/kernels/ranges.hpp"

namespace cometune::kernels::cpu {
namespace {

/// Below this many numbers, waking the threads costs more than the work.
constexpr std::int64_t least_threaded_numbers = 16'384;

/// Transfers of one pattern that run together, sharing its indices, weights and branches.
constexpr int batch_size = 4;

template <typename Number>
void store(Number& y, double sum, Scalars scalars) {
  y = static_cast<Number>(scalars.alpha * sum + (scalars.beta == 0 ? 0 : scalars.beta * y));
}

template <typename Number>
void apply_batch(const Pattern& pattern, const Transfer* transfers, const Number* x, Number* y,
                 Scalars scalars) {
  std::array<const Number*, batch_size> inputs{};
  std::array<Number*, batch_size> outputs{};
  for (int lane = 0; lane < batch_size; ++lane) {
    inputs[lane] = x + transfers[lane].from;
    outputs[lane] = y + transfers[lane].to;
  }
  const std::int32_t* starts = pattern.row_starts.data();
  const std::int32_t* columns = pattern.column_indices.data();
  const double* weights = pattern.weights.data();
  for (std::int32_t row = 0; row < pattern.rows; ++row) {
    std::array<double, batch_size> sums{};
    for (std::int32_t entry = starts[row]; entry < starts[row + 1]; ++entry) {
#pragma GCC unroll 4
      for (int lane = 0; lane < batch_size; ++lane) {
        sums[lane] += weights[entry] * inputs[lane][columns[entry]];
      }
    }
#pragma GCC unroll 4
    for (int lane = 0; lane < batch_size; ++lane) {
      store(outputs[lane][row], sums[lane], scalars);
    }
  }
}

}  // namespace

template <typename Number>
void scale_ranges(const std::vector<Range>& ranges, Number* y, double beta, int threads) {
  if (beta == 1) {
    return;
  }
  std::int64_t numbers = 0;
  for (const Range& range : ranges) {
    numbers += range.size;
  }
#pragma omp parallel for num_threads(threads) if (numbers > least_threaded_numbers)
  for (const Range& range : ranges) {
    if (beta == 0) {
      std::fill_n(y + range.start, range.size, Number{0});
    } else {
      std::for_each_n(y + range.start, range.size, [&](Number& number) { number *= beta; });
    }
  }
}

MapPass::MapPass(const SparseMap& map, int threads) : map_(map), threads_(threads) {
  for (const Pattern& pattern : map.patterns) {
    diagonal_.push_back(is_diagonal(pattern));
  }
  std::vector<Transfer> sorted = map.transfers;
  std::erase_if(sorted, [&](const Transfer& each) { return map.patterns[each.pattern].rows == 0; });
  std::ranges::stable_sort(sorted, {}, &Transfer::to);

  const auto add_task = [&](auto first, auto last, bool is_batch) {
    tasks_.push_back({transfers_.size(), transfers_.size() + (last - first), is_batch});
    transfers_.insert(transfers_.end(), first, last);
  };
  std::vector<Range> reached;
  std::vector<std::vector<Transfer>> waiting(map.patterns.size());
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto last = std::ranges::upper_bound(first, sorted.end(), first->to, {}, &Transfer::to);
    reached.push_back({first->to, map.patterns[first->pattern].rows});
    std::vector<Transfer>& batch = waiting[first->pattern];
    if (last - first > 1 || diagonal_[first->pattern]) {
      add_task(first, last, false);
    } else if (batch.push_back(*first); batch.size() == batch_size) {
      add_task(batch.begin(), batch.end(), true);
      batch.clear();
    }
    first = last;
  }
  for (const std::vector<Transfer>& batch : waiting) {
    for (auto transfer = batch.begin(); transfer != batch.end(); ++transfer) {
      add_task(transfer, transfer + 1, false);
    }
  }
  unreached_ = gaps_between(std::move(reached), map.output_size);
}

template <typename Number>
void MapPass::add_up(const Task& task, const Number* x, Number* y, Scalars scalars) const {
  constexpr std::int64_t chunk = 1024;
  const std::int64_t rows = map_.patterns[transfers_[task.first].pattern].rows;
  std::array<double, chunk> sums;
  for (std::int64_t top = 0; top < rows; top += chunk) {
    const std::int64_t count = std::min(chunk, rows - top);
    std::fill_n(sums.begin(), count, 0.0);
    for (std::size_t index = task.first; index < task.last; ++index) {
      const Pattern& pattern = map_.patterns[transfers_[index].pattern];
      const Number* input = x + transfers_[index].from;
      const double* weights = pattern.weights.data();
      if (diagonal_[transfers_[index].pattern]) {
#pragma omp simd
        for (std::int64_t row = 0; row < count; ++row) {
          sums[row] += weights[top + row] * input[top + row];
        }
        continue;
      }
      const std::int32_t* starts = pattern.row_starts.data() + top;
      for (std::int64_t row = 0; row < count; ++row) {
        double sum = sums[row];
        for (std::int32_t entry = starts[row]; entry < starts[row + 1]; ++entry) {
          sum += weights[entry] * input[pattern.column_indices[entry]];
        }
        sums[row] = sum;
      }
    }
    Number* output = y + transfers_[task.first].to + top;
    for (std::int64_t row = 0; row < count; ++row) {
      store(output[row], sums[row], scalars);
    }
  }
}

template <typename Number>
void MapPass::apply(const Number* x, Number* y, Scalars scalars) const {
  scale_ranges(unreached_, y, scalars.beta, threads_);
  const bool threaded = map_.input_size + map_.output_size > least_threaded_numbers;
#pragma omp parallel for schedule(guided) num_threads(threads_) if (threaded)
  for (const Task& task : tasks_) {
    if (task.is_batch) {
      const Transfer* transfers = &transfers_[task.first];
      apply_batch(map_.patterns[transfers->pattern], transfers, x, y, scalars);
    } else {
      add_up(task, x, y, scalars);
    }
  }
}

template void scale_ranges(const std::vector<Range>&, float*, double, int);
template void scale_ranges(const std::vector<Range>&, double*, double, int);
template void MapPass::apply(const float*, float*, Scalars) const;
template void MapPass::apply(const double*, double*, Scalars) const;

}  // namespace cometune::kernels::cpu
