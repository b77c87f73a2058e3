#include "cometune/kernels/cuda/baselines/cublas_kernel.hpp"

#include <map>
#include <optional>
#include <tuple>

#include "cometune/kernels/cuda/baselines/cublas_calls.hpp"
#include "cometune/kernels/cuda/baselines/direct_calls.hpp"
#include "cometune/kernels/cuda/baselines/layout.hpp"

#define COMETUNE_GROUPED_GEMM (CUBLAS_VERSION >= 120400)

namespace cometune::kernels::cuda {
namespace {

/// The one of cuBLAS' two functions that takes this type.
template <typename Real, typename ForFloat, typename ForDouble>
auto typed(ForFloat for_float, ForDouble for_double) {
  return std::get<std::is_same_v<Real, double> ? 1 : 0>(std::pair(for_float, for_double));
}

/// What all members of one batch must share.
struct Shape {
  int vectors;
  int rows;
  int columns;
  int leading_dimension;

  auto operator<=>(const Shape&) const = default;
};

template <typename Real>
class CublasKernel final : public GroupKernel {
 public:
  CublasKernel(const Assignment& assignment, const CublasOptions& options, const Layout& layout)
      : workspace_(assignment.workspace),
        transposed_(!options.merged && assignment.direction == Direction::transposed),
        merged_(workspace_.zeros<Real>(layout.matrices_size)),
        inputs_(workspace_.zeros<Real>(layout.inputs_size)),
        results_(workspace_.zeros<Real>(layout.results_size)),
        merge_(layout.merges, assignment.request.precision(), options.arithmetic, workspace_),
        gather_(layout.gathers, nullptr, assignment.request.precision(), options.arithmetic,
                workspace_),
        scatter_(layout.scatters, assignment.scales, options.arithmetic,
                 assignment.request.precision(), workspace_) {
    const bool by_vector =
        options.route == CublasRoute::gemv_batched || options.route == CublasRoute::gemm_batched;
    Batches batches;
    for (const Gemm& gemm : layout.gemms) {
      const std::int64_t stride = transposed_ ? gemm.matrix.row_stride : gemm.matrix.column_stride;
      const Shape shape{by_vector ? 1 : static_cast<int>(gemm.group->instances), gemm.rows,
                        gemm.columns, static_cast<int>(stride)};
      batches[shape].push_back(&gemm);
    }
    std::vector<CublasCall> calls;
    if (options.route == CublasRoute::gemm) {
      calls = gemm_calls(batches, options.strided);
    } else {
      upload_pointers(batches);
      calls = by_vector ? batched_calls(batches, options.route) : grouped_call(batches);
    }
    calls_.emplace(std::move(calls), options.streams, options.as_graph, workspace_);
  }

  void update(const void* matrices, cudaStream_t stream) override {
    merge_.apply(matrices, merged_, stream);
    const Real* base = merged_ != nullptr ? merged_ : static_cast<const Real*>(matrices);
    if (base == pointed_at_ || members_ == 0) {
      return;
    }
    point_into(base, sizeof(Real), matrix_offsets_, members_,
               reinterpret_cast<const void**>(matrix_pointers_), stream);
    pointed_at_ = base;
  }

  void apply(const Operands& operands, cudaStream_t stream) override {
    gather_.apply({operands.input, inputs_}, stream);
    calls_->run(stream);
    scatter_.apply({results_, operands.output, operands.alpha, operands.beta}, stream);
  }

 private:
  /// The largest come first.
  using Batches = std::map<Shape, std::vector<const Gemm*>, std::greater<>>;

  static constexpr Real one = 1;
  static constexpr Real zero = 0;

  static int count_members(const Shape& shape, const std::vector<const Gemm*>& gemms) {
    std::int64_t members = 0;
    for (const Gemm* gemm : gemms) {
      members += gemm->group->instances / shape.vectors;
    }
    return static_cast<int>(members);
  }

  void upload_pointers(const Batches& batches) {
    std::vector<std::int64_t> offsets;
    std::vector<const Real*> inputs;
    std::vector<Real*> results;
    for (const auto& [shape, gemms] : batches) {
      for (const Gemm* gemm : gemms) {
        for (std::int64_t first = 0; first < gemm->group->instances; first += shape.vectors) {
          offsets.push_back(gemm->matrix.offset);
          inputs.push_back(inputs_ + gemm->inputs + first * gemm->input_stride);
          results.push_back(results_ + gemm->results + first * gemm->result_stride);
        }
      }
    }
    members_ = std::ssize(offsets);
    matrix_offsets_ = workspace_.copy_of(offsets);
    matrix_pointers_ = workspace_.uninitialised<const Real*>(offsets.size());
    input_pointers_ = workspace_.copy_of(inputs);
    result_pointers_ = workspace_.copy_of(results);
  }

  std::vector<CublasCall> batched_calls(const Batches& batches, CublasRoute route) const {
    const cublasOperation_t operation = transposed_ ? CUBLAS_OP_T : CUBLAS_OP_N;
    std::vector<CublasCall> calls;
    std::int64_t first = 0;
    for (const auto& batch : batches) {
      const Shape shape = batch.first;
      const int members = count_members(shape, batch.second);
      calls.emplace_back([=, this](cublasHandle_t handle) {
        if (route == CublasRoute::gemv_batched) {
          // GEMV takes the sizes of the matrix as it is stored.
          return typed<Real>(COMETUNE_CUBLAS(cublasSgemvBatched),
                             COMETUNE_CUBLAS(cublasDgemvBatched))(
              handle, operation, transposed_ ? shape.columns : shape.rows,
              transposed_ ? shape.rows : shape.columns, &one, matrix_pointers_ + first,
              shape.leading_dimension, input_pointers_ + first, 1, &zero, result_pointers_ + first,
              1, members);
        }
        return typed<Real>(COMETUNE_CUBLAS(cublasSgemmBatched),
                           COMETUNE_CUBLAS(cublasDgemmBatched))(
            handle, operation, CUBLAS_OP_N, shape.rows, 1, shape.columns, &one,
            matrix_pointers_ + first, shape.leading_dimension, input_pointers_ + first,
            shape.columns, &zero, result_pointers_ + first, shape.rows, members);
      });
      first += members;
    }
    return calls;
  }

  std::vector<CublasCall> gemm_calls(const Batches& batches, bool strided) const {
    std::vector<CublasCall> calls;
    for (const auto& batch : batches) {
      const int rows = batch.first.rows;
      const int columns = batch.first.columns;
      const int vectors = batch.first.vectors;
      const int members = strided ? static_cast<int>(batch.second.size()) : 1;
      for (std::size_t first = 0; first < batch.second.size(); first += members) {
        const Real* matrix = merged_ + batch.second[first]->matrix.offset;
        const Real* inputs = inputs_ + batch.second[first]->inputs;
        Real* results = results_ + batch.second[first]->results;
        calls.emplace_back([=](cublasHandle_t handle) {
          if (members == 1) {
            return typed<Real>(COMETUNE_CUBLAS(cublasSgemm), COMETUNE_CUBLAS(cublasDgemm))(
                handle, CUBLAS_OP_N, CUBLAS_OP_N, rows, vectors, columns, &one, matrix, rows,
                inputs, columns, &zero, results, rows);
          }
          return typed<Real>(COMETUNE_CUBLAS(cublasSgemmStridedBatched),
                             COMETUNE_CUBLAS(cublasDgemmStridedBatched))(
              handle, CUBLAS_OP_N, CUBLAS_OP_N, rows, vectors, columns, &one, matrix, rows,
              std::int64_t{rows} * columns, inputs, columns, std::int64_t{columns} * vectors, &zero,
              results, rows, std::int64_t{rows} * vectors, members);
        });
      }
    }
    return calls;
  }

  std::vector<CublasCall> grouped_call([[maybe_unused]] const Batches& batches) const {
    std::vector<CublasCall> calls;
#if COMETUNE_GROUPED_GEMM
    std::vector<int> rows;
    std::vector<int> columns;
    std::vector<int> vectors;
    std::vector<int> members;
    for (const auto& [shape, gemms] : batches) {
      rows.push_back(shape.rows);
      columns.push_back(shape.columns);
      vectors.push_back(shape.vectors);
      members.push_back(static_cast<int>(gemms.size()));
    }
    const std::vector plain(batches.size(), CUBLAS_OP_N);
    const std::vector ones(batches.size(), one);
    const std::vector zeros(batches.size(), zero);
    if (!batches.empty()) {
      calls.emplace_back([=, this](cublasHandle_t handle) {
        return typed<Real>(COMETUNE_CUBLAS(cublasSgemmGroupedBatched),
                           COMETUNE_CUBLAS(cublasDgemmGroupedBatched))(
            handle, plain.data(), plain.data(), rows.data(), vectors.data(), columns.data(),
            ones.data(), matrix_pointers_, rows.data(), input_pointers_, columns.data(),
            zeros.data(), result_pointers_, rows.data(), static_cast<int>(members.size()),
            members.data());
      });
    }
#endif
    return calls;
  }

  Workspace& workspace_;
  bool transposed_;
  Real* merged_;
  Real* inputs_;
  Real* results_;
  BlockMerger merge_;
  PieceMover gather_;
  PieceMover scatter_;
  std::int64_t members_ = 0;
  const std::int64_t* matrix_offsets_ = nullptr;
  const Real* pointed_at_ = nullptr;  ///< the buffer that `matrix_pointers_` lead into
  const Real** matrix_pointers_ = nullptr;
  const Real** input_pointers_ = nullptr;
  Real** result_pointers_ = nullptr;
  std::optional<CublasCalls> calls_;
};

}  // namespace

bool has_grouped_gemm() {
  return COMETUNE_GROUPED_GEMM;
}

std::unique_ptr<GroupKernel> make_cublas_kernel(const Assignment& assignment,
                                                const CublasOptions& options) {
  const Layout layout =
      options.merged ? merged_layout(assignment.groups) : block_layout(assignment, options.joined);
  if (options.arithmetic == Precision::float64) {
    return std::make_unique<CublasKernel<double>>(assignment, options, layout);
  }
  return std::make_unique<CublasKernel<float>>(assignment, options, layout);
}

}  // namespace cometune::kernels::cuda
