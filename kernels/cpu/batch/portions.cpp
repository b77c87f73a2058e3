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

class PortionPass final : public Pass {
 public:
  PortionPass(const Request& request, Direction direction, int threads, PortionKernel kernel)
      : batches_(directed(request.batches(), direction)),
        entry_bytes_(static_cast<std::int64_t>(request.matrix_number_bytes())),
        number_bytes_(static_cast<std::int64_t>(request.vector_number_bytes())),
        by_pointers_(request.workload().by_pointers),
        kernel_(std::move(kernel)) {
    for (const DirectedBatch& batch : batches_) {
      const std::int64_t share = share_of(request, batch, threads);
      for (std::int64_t first = 0; first < batch.products(); first += share) {
        shares_.push_back({&batch, first, std::min(first + share, batch.products())});
      }
    }
    threads_ = static_cast<int>(std::min<std::size_t>(threads, shares_.size()));
  }

  void update(const void* matrices, Stream /*stream*/) override { matrices_ = matrices; }

  void apply(const void* input, void* output, Scalars scalars, Stream /*stream*/) override {
#pragma omp parallel for schedule(dynamic) num_threads(threads_) if (threads_ > 1)
    for (const Share& share : shares_) {
      for (std::int64_t product = share.first; product < share.end;) {
        const Portion portion = by_pointers_ ? pointed_at(share, product, input, output, scalars)
                                             : portion_from(share, product, input, output, scalars);
        kernel_(portion);
        product += portion.products;
      }
    }
  }

 private:
  struct Share {
    const DirectedBatch* batch;
    std::int64_t first;
    std::int64_t end;
  };

  Portion pointed_at(const Share& share, std::int64_t product, const void* input, void* output,
                     Scalars scalars) const {
    const DirectedBatch& batch = *share.batch;
    return {
        batch,
        static_cast<const void* const*>(matrices_)[batch.matrices_before + product / batch.vectors],
        batch.step,
        static_cast<const void* const*>(input)[batch.products_before + product],
        static_cast<void**>(output)[batch.products_before + product],
        1,
        scalars};
  }

  Portion portion_from(const Share& share, std::int64_t product, const void* input, void* output,
                       Scalars scalars) const {
    const DirectedBatch& batch = *share.batch;
    const std::int64_t matrix = product / batch.vectors;
    const bool is_shared = batch.vectors > 1;
    return {
        batch,
        static_cast<const std::byte*>(matrices_) +
            (batch.offset + matrix * batch.step) * entry_bytes_,
        is_shared ? 0 : batch.step,
        static_cast<const std::byte*>(input) + (batch.from + product * batch.terms) * number_bytes_,
        static_cast<std::byte*>(output) + (batch.to + product * batch.outputs) * number_bytes_,
        (is_shared ? std::min(share.end, (matrix + 1) * batch.vectors) : share.end) - product,
        scalars};
  }

  std::vector<DirectedBatch> batches_;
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
    shares += std::max(1.0, 1.0 * batch.products() / share_of(request, batch, threads));
  }
  return std::min(1.0, shares / threads);
}

}  // namespace cometune::kernels::cpu
