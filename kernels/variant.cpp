#include "cometune/kernels/variant.hpp"

#include <array>
#include <mutex>
#include <optional>

#include "cometune/base/error.hpp"
#include "cometune/kernels/batches.hpp"

namespace cometune::kernels {
namespace {

struct GemvWork final : Work {
  explicit GemvWork(Workload described) : given(std::move(described)) {
    validate(given);
    if (given.row_major) {
      column_major = transposed(given);
    }
    batches = find_batches(stored());
    if (batches.empty() && (given.numbers != Numbers::real || given.by_pointers)) {
      throw InputError(
          "fp16, bf16, complex numbers and pointers need a regular workload, in which each matrix "
          "has inputs and outputs of its own, one after another");
    }
    name = given.name;
    flops = count_flops(given);
    applications_per_update = given.applications_per_update;
    for (const auto& [trait, applies] :
         {std::pair{std::string_view("row-major"), given.row_major},
          {"pointers", given.by_pointers},
          {numbers_names[static_cast<int>(given.numbers)], given.numbers != Numbers::real}}) {
      if (applies) {
        traits.emplace_back(trait);
      }
    }
    if (batches.size() == 1) {
      const Matrix first = as_stored(batches[0].matrix(0), given.row_major);
      sizes = {{"rows", first.rows},
               {"columns", first.columns},
               {"count", batches[0].count},
               {"vectors", batches[0].vectors}};
    }
  }

  const Workload& stored() const { return column_major ? *column_major : given; }

  Workload given;
  std::optional<Workload> column_major;  ///< if the given one is not
  std::vector<Batch> batches;
  mutable std::mutex mutex;
  mutable std::optional<Workload> list;
  mutable std::optional<Request> piece;
  mutable std::array<std::optional<Schedule>, 4> schedules;
};

const GemvWork& state_of(const Request& request) {
  return static_cast<const GemvWork&>(request.work());
}

/// The matrices of a batch, or the vectors if it has only one.
std::int64_t length_of(const Batch& batch) {
  return batch.count > 1 ? batch.count : batch.vectors;
}

/// A workload of one batch, cut down to that length.
Workload shortened(Workload workload, std::int64_t length) {
  Batch& batch = workload.batches.at(0);
  if (batch.count > 1) {
    workload.matrices_size -= (batch.count - length) * batch.step;
    // Each piece brings other matrices.
    workload.applications_per_update = 1;
    batch.count = length;
  } else {
    batch.vectors = length;
  }
  workload.x_size = batch.products() * batch.columns;
  workload.y_size = batch.products() * batch.rows;
  return workload;
}

/// Serves a row-major workload with the plan of its column-major transpose.
class TransposingPlan final : public Plan {
 public:
  explicit TransposingPlan(std::unique_ptr<Plan> inner) : inner_(std::move(inner)) {}

  void update_matrices(const void* matrices, Stream stream) override {
    inner_->update_matrices(matrices, stream);
  }
  void apply(const void* x, void* y, Scalars scalars, Stream stream) override {
    inner_->apply_transposed(x, y, scalars, stream);
  }
  void apply_transposed(const void* y, void* x, Scalars scalars, Stream stream) override {
    inner_->apply(y, x, scalars, stream);
  }
  void prepare_transposed() override { inner_->prepare_transposed(); }
  std::size_t bytes() const override { return inner_->bytes(); }

 private:
  std::unique_ptr<Plan> inner_;
};

}  // namespace

Request::Request(Workload workload, std::shared_ptr<Device> device, Accuracy accuracy)
    : Task(gemv_family(), std::make_shared<GemvWork>(std::move(workload)), std::move(device),
           accuracy) {
  if (has_short_matrices(given().numbers) && accuracy == Accuracy::fp64) {
    throw InputError("fp16 and bf16 matrices have FP32 vectors and sums; use the fp32 class");
  }
}

Request::Request(const Task& task) : Task(task) {
  COMETUNE_ASSERT(&family() == &gemv_family());
}

const Workload& Request::given() const {
  return state_of(*this).given;
}

const Workload& Request::workload() const {
  return state_of(*this).stored();
}

Direction Request::direction() const {
  return given().row_major ? Direction::transposed : Direction::forward;
}

const std::vector<Batch>& Request::batches() const {
  return state_of(*this).batches;
}

const Workload& Request::listed() const {
  if (workload().batches.empty()) {
    return workload();
  }
  const GemvWork& state = state_of(*this);
  const std::lock_guard lock(state.mutex);
  if (!state.list) {
    state.list = kernels::listed(workload());
  }
  return *state.list;
}

const Request& Request::piece() const {
  const std::vector<Batch>& own = given().batches;
  if (own.size() != 1 || own[0].products() <= most_listed_products) {
    return *this;
  }
  const GemvWork& state = state_of(*this);
  const std::lock_guard lock(state.mutex);
  if (!state.piece) {
    const std::int64_t pieces = (own[0].products() - 1) / most_listed_products + 1;
    const std::int64_t size = length_of(own[0]) / pieces;
    // A multiple of four keeps each piece as well aligned as the first.
    state.piece.emplace(shortened(given(), size < 4 ? 1 : size / 4 * 4), shared_device(),
                        accuracy());
  }
  return *state.piece;
}

std::optional<Request> Request::rest() const {
  const Batch& whole = given().batches.at(0);
  const std::int64_t products = whole.products() % piece().batches()[0].products();
  if (products == 0) {
    return std::nullopt;
  }
  return Request(shortened(given(), whole.count > 1 ? products / whole.vectors : products),
                 shared_device(), accuracy());
}

std::size_t Request::matrix_number_bytes() const {
  return has_short_matrices(given().numbers) ? 2 : vector_number_bytes();
}

std::size_t Request::vector_number_bytes() const {
  return (given().numbers == Numbers::complex ? 2 : 1) * bytes_per_number(precision());
}

Request Request::transposed() const {
  return {kernels::transposed(given()), shared_device(), accuracy()};
}

const Schedule& Request::schedule(Direction direction, Fuse fuse) const {
  const GemvWork& state = state_of(*this);
  const bool fuses = fuse == Fuse::maps && (workload().before || workload().after);
  const std::lock_guard lock(state.mutex);
  auto& schedule = state.schedules[(direction == Direction::forward ? 0 : 2) + (fuses ? 1 : 0)];
  if (!schedule) {
    // Each round leaves a GPU idle for a while, and costs a CPU next to nothing.
    const bool is_gpu = device().info().kind == DeviceKind::cuda;
    schedule = batches().empty() ? make_schedule(workload(), direction, fuse,
                                                 is_gpu ? Overlaps::separate : Overlaps::in_rounds)
                                 : schedule_of(batches(), direction);
  }
  return *schedule;
}

const Variant* find_variant(std::string_view name) {
  return dynamic_cast<const Variant*>(default_registry().find(gemv_family().name(), name));
}

std::unique_ptr<Plan> make_plan(const Request& request, const Candidate& candidate) {
  require_runnable(request, candidate);
  std::unique_ptr<Plan> plan =
      dynamic_cast<const Variant&>(*candidate.variant).make_plan(request, candidate.settings);
  return request.given().row_major ? std::make_unique<TransposingPlan>(std::move(plan))
                                   : std::move(plan);
}

}  // namespace cometune::kernels
