#include "cometune/kernels/in_pieces.hpp"

#include <cstddef>

#include "cometune/base/error.hpp"

namespace cometune::kernels {
namespace {

bool is_cut(const Request& request) {
  return &request.piece() != &request;
}

/// A piece of one matrix may have to be cut again, by its vectors.
const Request& listed_piece(const Request& request) {
  return request.piece().piece();
}

double pieces_in(const Request& whole, const Request& piece) {
  return whole.work().flops / piece.work().flops;
}

/// Like every variant's plan, it goes by the matrices as they are stored.
class PiecewisePlan final : public Plan {
 public:
  PiecewisePlan(const Request& request, const Variant& variant, const Settings& settings)
      : piece_(variant.make_plan(request.piece(), settings)) {
    const Batch& whole = request.batches().front();
    const Workload& workload = request.piece().workload();
    const Batch& batch = workload.batches.front();
    pieces_ = whole.products() / batch.products();
    matrix_bytes_ = whole.count > 1 ? batch.count * batch.step * request.matrix_number_bytes() : 0;
    x_bytes_ = workload.x_size * request.vector_number_bytes();
    y_bytes_ = workload.y_size * request.vector_number_bytes();
    if (const std::optional<Request> rest = request.rest()) {
      // A rest may be too short for the variant, such as one vector for a GEMM.
      const Candidate chosen = variant.objection(*rest, settings).empty()
                                   ? Candidate{&variant, settings}
                                   : default_candidate(*rest);
      rest_ = dynamic_cast<const Variant&>(*chosen.variant).make_plan(*rest, chosen.settings);
    }
  }

  void update_matrices(const void* matrices, Stream stream) override {
    matrices_ = static_cast<const std::byte*>(matrices);
    if (matrix_bytes_ == 0) {
      piece_->update_matrices(matrices, stream);
    }
    if (rest_) {
      rest_->update_matrices(matrices_ + pieces_ * matrix_bytes_, stream);
    }
  }

  void apply(const void* x, void* y, Scalars scalars, Stream stream) override {
    for_each_piece(stream, [&](Plan& plan, std::size_t x_start, std::size_t y_start) {
      plan.apply(static_cast<const std::byte*>(x) + x_start, static_cast<std::byte*>(y) + y_start,
                 scalars, stream);
    });
  }

  void apply_transposed(const void* y, void* x, Scalars scalars, Stream stream) override {
    for_each_piece(stream, [&](Plan& plan, std::size_t x_start, std::size_t y_start) {
      plan.apply_transposed(static_cast<const std::byte*>(y) + y_start,
                            static_cast<std::byte*>(x) + x_start, scalars, stream);
    });
  }

  void prepare_transposed() override {
    piece_->prepare_transposed();
    if (rest_) {
      rest_->prepare_transposed();
    }
  }

  std::size_t bytes() const override { return piece_->bytes() + (rest_ ? rest_->bytes() : 0); }

 private:
  template <class Use>
  void for_each_piece(Stream stream, Use use) {
    if (matrices_ == nullptr) {
      throw InputError("the plan has no matrices yet: call update_matrices before applying it");
    }
    for (std::int64_t index = 0; index < pieces_; ++index) {
      if (matrix_bytes_ > 0) {
        piece_->update_matrices(matrices_ + index * matrix_bytes_, stream);
      }
      use(*piece_, index * x_bytes_, index * y_bytes_);
    }
    if (rest_) {
      use(*rest_, pieces_ * x_bytes_, pieces_ * y_bytes_);
    }
  }

  std::unique_ptr<Plan> piece_;
  std::unique_ptr<Plan> rest_;
  std::int64_t pieces_ = 0;
  /// From one piece to the next. The first is 0 where all have the same matrix.
  std::size_t matrix_bytes_ = 0;
  std::size_t x_bytes_ = 0;
  std::size_t y_bytes_ = 0;
  const std::byte* matrices_ = nullptr;
};

}  // namespace

std::string InPieces::why_left_out(const Task& task) const {
  const Request request(task);
  return inner_.why_left_out(listed_piece(request));
}

std::vector<Knob> InPieces::knobs(const Request& request) const {
  return inner_.knobs(listed_piece(request));
}

Settings InPieces::default_settings(const Request& request) const {
  return inner_.default_settings(listed_piece(request));
}

std::string InPieces::objection(const Request& request, const Settings& settings) const {
  return inner_.objection(listed_piece(request), settings);
}

double InPieces::predicted_seconds(const Request& request, const Settings& settings) const {
  const Request& piece = listed_piece(request);
  return (is_cut(request) ? pieces_in(request, piece) : 1) *
         inner_.predicted_seconds(piece, settings);
}

std::unique_ptr<Plan> InPieces::make_plan(const Request& request, const Settings& settings) const {
  return is_cut(request) ? std::make_unique<PiecewisePlan>(request, *this, settings)
                         : inner_.make_plan(request, settings);
}

}  // namespace cometune::kernels
