#include "cometune/kernels/cuda/baselines/direct_pass.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/gpu_settings.hpp"
#include "cometune/kernels/ranges.hpp"

namespace cometune::kernels::cuda {
namespace {

/// Pointers into one of the caller's buffers, which are made again when it moves.
class PointerTable {
 public:
  void add(std::int64_t offset) { offsets_.push_back(offset); }

  void allocate(Workspace& workspace) {
    device_offsets_ = workspace.copy_of(offsets_);
    table_ = workspace.uninitialised<const void*>(offsets_.size());
  }

  void* into(const void* buffer, std::size_t number_bytes, bool may_be_stale, cudaStream_t stream) {
    if (std::exchange(buffer_, buffer) != buffer || may_be_stale) {
      point_into(buffer, number_bytes, device_offsets_, std::ssize(offsets_), table_, stream);
    }
    return static_cast<void*>(table_);
  }

 private:
  std::vector<std::int64_t> offsets_;
  const std::int64_t* device_offsets_ = nullptr;
  const void* buffer_ = nullptr;
  const void** table_ = nullptr;
};

class DirectPass final : public Pass {
 public:
  DirectPass(const Request& request, Direction direction, const DirectOptions& options)
      : request_(request),
        workspace_(request.device(), options.memory),
        input_size_(direction == Direction::forward ? request.workload().x_size
                                                    : request.workload().y_size),
        has_tables_(request.batches().empty() || options.call == DirectCall::grouped),
        operands_{request.workload().numbers, request.precision(),
                  has_tables_ || request.workload().by_pointers} {
    std::vector<DirectedBatch> batches = directed(request.batches(), direction);
    if (batches.empty()) {
      batches = list_by_size(request.workload(), direction == Direction::forward);
    } else if (has_tables_) {
      list_matrices(batches);
    }
    for (PointerTable* table : {&matrix_table_, &input_table_, &output_table_}) {
      table->allocate(workspace_);
    }
    if (has_short_matrices(operands_.numbers)) {
      short_input_ = workspace_.uninitialised<std::uint16_t>(input_size_);
    }
    calls_.emplace(direct_calls(options.call, batches, operands_), options.streams,
                   options.as_graph, workspace_);
  }

  void update(const void* matrices, Stream /*stream*/) override { matrices_ = matrices; }

  void apply(const void* input, void* output, Scalars scalars, Stream queue) override {
    const auto stream = static_cast<cudaStream_t>(queue);
    const void* matrices = matrices_;
    require_aligned(request_, {matrices, input, output});
    if (short_input_ != nullptr) {
      shorten(operands_.numbers, static_cast<const float*>(input), short_input_, input_size_,
              stream);
      input = short_input_;
    }
    if (has_tables_) {
      // A caller's graph fills the tables for its own buffers, and may be replayed at any time.
      cudaStreamCaptureStatus capture{};
      check(cudaStreamIsCapturing(stream, &capture), "examining a stream");
      was_captured_ = was_captured_ || capture != cudaStreamCaptureStatusNone;
      matrices =
          matrix_table_.into(matrices, request_.matrix_number_bytes(), was_captured_, stream);
      input = input_table_.into(input, request_.vector_number_bytes(), was_captured_, stream);
      output = output_table_.into(output, request_.vector_number_bytes(), was_captured_, stream);
    }
    auto last = std::tie(operands_.matrices, operands_.input, operands_.output,
                         operands_.scalars.alpha, operands_.scalars.beta);
    const std::tuple now(matrices, input, output, scalars.alpha, scalars.beta);
    const bool are_new = last != now;
    last = now;
    calls_->run(stream, are_new);
  }

  std::size_t bytes() const override { return workspace_.bytes(); }

 private:
  void add_pointers(std::int64_t offset, std::int64_t from, std::int64_t to) {
    matrix_table_.add(offset);
    input_table_.add(from);
    output_table_.add(to);
  }

  void list_matrices(const std::vector<DirectedBatch>& batches) {
    for (const DirectedBatch& batch : batches) {
      for (std::int64_t index = 0; index < batch.count; ++index) {
        add_pointers(batch.offset + index * batch.step,
                     batch.from + index * batch.vectors * batch.terms,
                     batch.to + index * batch.vectors * batch.outputs);
      }
    }
  }

  /// One batch of pointers for each size. Products that share a matrix are neighbours, for the
  /// cache.
  std::vector<DirectedBatch> list_by_size(const Workload& workload, bool forward) {
    std::map<std::tuple<int, int, std::int64_t>, std::vector<Product>> sizes;
    for (const Product& product : workload.products) {
      const Matrix& matrix = workload.matrices[product.matrix];
      sizes[{matrix.rows, matrix.columns, matrix.leading_dimension}].push_back(product);
    }
    std::vector<DirectedBatch> batches;
    std::int64_t listed = 0;
    for (auto& [size, products] : sizes) {
      const auto [rows, columns, leading_dimension] = size;
      batches.push_back({.outputs = forward ? rows : columns,
                         .terms = forward ? columns : rows,
                         .sums_along_lines = !forward,
                         .count = std::ssize(products),
                         .vectors = 1,
                         .leading_dimension = leading_dimension,
                         .matrices_before = std::exchange(listed, listed + std::ssize(products))});
      std::ranges::stable_sort(products, {}, &Product::matrix);
      for (const Product& product : products) {
        add_pointers(workload.matrices[product.matrix].offset, forward ? product.from : product.to,
                     forward ? product.to : product.from);
      }
    }
    return batches;
  }

  const Request& request_;
  Workspace workspace_;
  std::int64_t input_size_;
  bool has_tables_;
  bool was_captured_ = false;
  DirectOperands operands_;
  PointerTable matrix_table_;
  PointerTable input_table_;
  PointerTable output_table_;
  void* short_input_ = nullptr;
  const void* matrices_ = nullptr;
  std::optional<CublasCalls> calls_;
};

}  // namespace

bool has_own_outputs(const Workload& workload, Direction direction) {
  const bool forward = direction == Direction::forward;
  const std::int64_t size = forward ? workload.y_size : workload.x_size;
  std::vector<Range> outputs;
  std::int64_t total = 0;
  for (const Product& product : workload.products) {
    const Matrix& matrix = workload.matrices[product.matrix];
    outputs.push_back(forward ? Range{product.to, matrix.rows}
                              : Range{product.from, matrix.columns});
    total += outputs.back().size;
    if (span_of(matrix) == 0 || total > size) {
      return false;
    }
  }
  return gaps_between(std::move(outputs), size).empty();
}

std::unique_ptr<Pass> make_direct_pass(const Request& request, Direction direction,
                                       const DirectOptions& options) {
  return std::make_unique<DirectPass>(request, direction, options);
}

}  // namespace cometune::kernels::cuda
