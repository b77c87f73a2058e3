#include "cometune/kernels/cpu/batch/portions.hpp"

#include <algorithm>

namespace cometune::kernels::cpu {
namespace {

/// A thread takes at least this much at a time, and less in all is not worth a second thread.
constexpr double share_bytes = 128 * 1024;

/// The products that a thread takes at a time.
std::int64_t share_of(const Request& request, const DirectedBatch& batch, int threads) {
  // So many pay for what a GEMM spends on its matrix.
  constexpr std::int64_t least_shared = 256;
  constexpr int shares_per_thread = 8;
  const double bytes = 1.0 * batch.entries() * request.matrix_number_bytes() / batch.vectors +
                       (1.0 * batch.outputs + batch.terms) * request.vector_number_bytes();
  const std::int64_t share = std::max({static_cast<std::int64_t>(share_bytes / bytes),
                                       std::min(batch.vectors, least_shared),
                                       batch.products() / (shares_per_thread * threads)});
  const std::int64_t whole = share < batch.vectors ? share : share / batch.vectors * batch.vectors;
  return std::min<std::int64_t>(whole, 1 << 30);
}

/// The outputs that a thread takes at a time: all, unless a few large matrices would leave threads
/// idle.
std::int32_t strip_of(const Request& request, const DirectedBatch& batch, int threads) {
  constexpr std::int64_t least_outputs = 256;
  const std::int64_t shares =
      std::max<std::int64_t>(batch.products() / share_of(request, batch, threads), 1);
  const double bytes = 1.0 * batch.entries() * request.matrix_number_bytes();
  const std::int64_t strips = std::min({threads / shares, batch.outputs / least_outputs,
                                        static_cast<std::int64_t>(bytes / share_bytes)});
  // Strips start with a line of the cache.
  return strips <= 1 ? batch.outputs
                     : static_cast<std::int32_t>((batch.outputs / strips + 16) / 16 * 16);
}

class PortionPass final : public Pass {
 public:
  PortionPass(const Request& request, Direction direction, int threads, PortionKernel kernel)
      : entry_bytes_(static_cast<std::int64_t>(request.matrix_number_bytes())),
        number_bytes_(static_cast<std::int64_t>(request.vector_number_bytes())),
        by_pointers_(request.workload().by_pointers),
        kernel_(std::move(kernel)) {
    for (const DirectedBatch& batch : directed(request.batches(), direction)) {
      const std::int64_t share = share_of(request, batch, threads);
      const std::int32_t strip = strip_of(request, batch, threads);
      for (std::int64_t first = 0; first < batch.products(); first += share) {
        for (std::int64_t output = 0; output < batch.outputs; output += strip) {
          shares_.push_back(
              {batch, first, std::min(first + share, batch.products()), output, batch.outputs});
          shares_.back().batch.outputs = std::min<std::int64_t>(strip, batch.outputs - output);
        }
      }
    }
    threads_ = static_cast<int>(std::min<std::size_t>(threads, shares_.size()));
  }

  void update(const void* matrices, Stream /*stream*/) override { matrices_ = matrices; }

  void apply(const void* input, void* output, Scalars scalars, Stream /*stream*/) override {
#pragma omp parallel for schedule(dynamic) num_threads(threads_) if (threads_ > 1)
    for (const Share& share : shares_) {
      for (std::int64_t product = share.first; product < share.end;) {
        const Portion portion = portion_of(share, product, input, output, scalars);
        kernel_(portion);
        product += portion.products;
      }
    }
  }

 private:
  struct Share {
    DirectedBatch batch;  ///< with the strip's outputs
    std::int64_t first;
    std::int64_t end;
    std::int64_t first_output;
    std::int64_t all_outputs;
  };

  /// The part of a buffer, or of an array of pointers, that has that index and offset.
  std::byte* place_in(const void* buffer, std::int64_t index, std::int64_t offset_bytes) const {
    auto* bytes = const_cast<std::byte*>(static_cast<const std::byte*>(buffer));
    return by_pointers_ ? static_cast<std::byte* const*>(buffer)[index] : bytes + offset_bytes;
  }

  Portion portion_of(const Share& share, std::int64_t product, const void* input, void* output,
                     Scalars scalars) const {
    const DirectedBatch& batch = share.batch;
    const std::int64_t matrix = product / batch.vectors;
    const std::int64_t index = batch.products_before + product;
    const bool is_shared = batch.vectors > 1 && !by_pointers_;
    const bool is_alone = by_pointers_ || batch.outputs < share.all_outputs;
    const std::int64_t end = is_shared  ? std::min(share.end, (matrix + 1) * batch.vectors)
                             : is_alone ? product + 1
                                        : share.end;
    return {.batch = batch,
            .matrix = place_in(matrices_, batch.matrices_before + matrix,
                               (batch.offset + matrix * batch.step) * entry_bytes_) +
                      share.first_output * batch.output_stride() * entry_bytes_,
            .matrix_step = is_shared ? 0 : batch.step,
            .input = place_in(input, index, (batch.from + product * batch.terms) * number_bytes_),
            .output =
                place_in(output, index, (batch.to + product * share.all_outputs) * number_bytes_) +
                share.first_output * number_bytes_,
            .output_step = share.all_outputs,
            .products = end - product,
            .scalars = scalars};
  }

  std::int64_t entry_bytes_;
  std::int64_t number_bytes_;
  bool by_pointers_;
  PortionKernel kernel_;
  std::vector<Share> shares_;
  int threads_ = 1;
  const void* matrices_ = nullptr;
};

}  // namespace

std::unique_ptr<Pass> make_portion_pass(const Request& request, Direction direction, int threads,
                                        PortionKernel kernel) {
  return std::make_unique<PortionPass>(request, direction, threads, std::move(kernel));
}

double busy_share(const Request& request, int threads) {
  double shares = 0;
  for (const DirectedBatch& batch : directed(request.batches(), request.direction())) {
    shares += std::max(1.0, 1.0 * batch.products() / share_of(request, batch, threads)) *
              batch.outputs / strip_of(request, batch, threads);
  }
  return std::min(1.0, shares / threads);
}

}  // namespace cometune::kernels::cpu
