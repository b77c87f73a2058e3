#include "plan_trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "cometune/base/cpu_device.hpp"
#include "cometune/kernels/ranges.hpp"
#include "cometune/kernels/reference.hpp"
#include "cometune/kernels/variant.hpp"
#include "kernels/deviation.hpp"

namespace cometune::testing {
namespace {

using kernels::Direction;
using kernels::Range;

constexpr std::int64_t guard = 256;
constexpr std::int64_t huge = std::int64_t{1} << 27;

/// All ones is a NaN in both precisions.
constexpr char poison_byte = '\xff';

std::vector<Range> without_huge_gaps(std::vector<Range> vectors) {
  std::erase_if(vectors, [](const Range& vector) { return vector.size > huge; });
  return vectors;
}

/// The ranges that the first stage reads.
std::vector<Range> input_vectors(const kernels::Workload& workload, Direction direction) {
  const bool forward = direction == Direction::forward;
  std::vector<Range> vectors;
  const auto add = [&](const auto& link, const auto& shape) {
    vectors.push_back(forward ? Range{link.from, shape.columns} : Range{link.to, shape.rows});
  };
  if (const auto& map = forward ? workload.before : workload.after) {
    for (const kernels::Transfer& transfer : map->transfers) {
      add(transfer, map->patterns[transfer.pattern]);
    }
  } else {
    for (const kernels::Product& product : workload.products) {
      add(product, workload.matrices[product.matrix]);
    }
  }
  const auto key = [](const Range& range) { return std::pair(range.start, range.size); };
  std::ranges::sort(vectors, {}, key);
  vectors.erase(std::ranges::unique(vectors, {}, key).begin(), vectors.end());
  return vectors;
}

double decades(Random& random, Data data, double least, double most) {
  return data == Data::wide ? std::pow(10.0, least + (most - least) * random.fraction()) : 1;
}

double draw(Random& random, Data data) {
  return data == Data::positive ? random.fraction() : 2 * random.fraction() - 1;
}

}  // namespace

GuardedArray::GuardedArray(const kernels::Request& request, std::int64_t size,
                           const std::vector<Range>& used, int shift)
    : device_(request.device()),
      number_bytes_(static_cast<std::int64_t>(bytes_per_number(request.precision()))),
      size_(size),
      origin_(guard + shift),
      host_(allocate_on_host((origin_ + size + guard) * number_bytes_)),
      memory_(device_.allocate((origin_ + size + guard) * number_bytes_)) {
  touched_ = {{-guard, guard}, {size, guard}};
  for (const Range& range : size > huge ? used : std::vector<Range>{{0, size}}) {
    touched_.push_back({range.start - guard, range.size + 2 * guard});
  }
  touched_ = kernels::united(touched_);
  poison();
}

char* GuardedArray::at(const Buffer& buffer, std::int64_t index) const {
  return static_cast<char*>(buffer.get()) + (origin_ + index) * number_bytes_;
}

void* GuardedArray::on_host() const {
  return at(host_, 0);
}

void* GuardedArray::on_device() const {
  return at(memory_, 0);
}

void GuardedArray::poison() {
  for (const Range& range : touched_) {
    std::memset(at(host_, range.start), poison_byte, range.size * number_bytes_);
  }
}

void GuardedArray::set(std::int64_t index, double value) {
  if (number_bytes_ == sizeof(double)) {
    static_cast<double*>(on_host())[index] = value;
  } else {
    static_cast<float*>(on_host())[index] = static_cast<float>(value);
  }
}

void GuardedArray::upload() {
  for (const Range& range : touched_) {
    device_.upload(at(memory_, range.start), at(host_, range.start), range.size * number_bytes_);
  }
}

std::string GuardedArray::download() {
  std::string bytes;
  for (const Range& range : touched_) {
    device_.download(at(host_, range.start), at(memory_, range.start), range.size * number_bytes_);
    bytes.append(at(host_, range.start), range.size * number_bytes_);
  }
  return bytes;
}

bool GuardedArray::guards_hold() const {
  const std::int64_t bytes = guard * number_bytes_;
  return std::count(at(host_, -guard), at(host_, 0), poison_byte) == bytes &&
         std::count(at(host_, size_), at(host_, size_ + guard), poison_byte) == bytes;
}

PlanTrial::PlanTrial(const kernels::Request& request, const kernels::Candidate& candidate,
                     Random& random)
    : request_(request),
      baseline_(candidate.variant->info().baseline),
      random_(random),
      plan_(kernels::make_plan(request, candidate)) {}

int PlanTrial::draw_shift() {
  return random_.one_in(2) ? 0 : random_.between(1, 3);
}

void PlanTrial::update(Data data) {
  data_ = data;
  const kernels::Workload& workload = request_.workload();
  std::vector<Range> spans;
  spans.reserve(workload.matrices.size());
  for (const kernels::Matrix& matrix : workload.matrices) {
    spans.push_back({matrix.offset, span_of(matrix)});
  }
  // New matrices come now in the old buffer, now in another.
  if (!matrices_ || random_.one_in(2)) {
    matrices_ =
        std::make_unique<GuardedArray>(request_, workload.matrices_size, spans, draw_shift());
  }
  for (const kernels::Matrix& matrix : workload.matrices) {
    const double scale = decades(random_, data, -6, 6);
    for (std::int64_t column = 0; column < matrix.columns; ++column) {
      for (std::int64_t row = 0; row < matrix.rows; ++row) {
        matrices_->set(matrix.offset + column * matrix.leading_dimension + row,
                       scale * draw(random_, data));
      }
    }
  }
  matrices_->upload();
  plan_->update_matrices(matrices_->on_device());
}

void PlanTrial::fill(GuardedArray& array, const std::vector<Range>& vectors) {
  for (const Range& vector : vectors) {
    const double scale = decades(random_, data_, -6, 6);
    for (std::int64_t index = vector.start; index < end_of(vector); ++index) {
      const double within = decades(random_, data_, -6, 0);
      array.set(index, scale * within * draw(random_, data_));
    }
  }
}

std::string PlanTrial::apply(Direction direction, kernels::Scalars scalars) {
  const kernels::Workload& workload = request_.workload();
  const bool forward = direction == Direction::forward;
  const std::vector<Range> inputs = input_vectors(workload, direction);
  const std::vector<Range> outputs = without_huge_gaps(output_vectors(workload, direction));
  GuardedArray x(request_, forward ? workload.x_size : workload.y_size, inputs, draw_shift());
  GuardedArray y(request_, forward ? workload.y_size : workload.x_size, outputs, draw_shift());
  fill(x, inputs);
  x.upload();
  const std::string x_bytes = x.download();

  const Random before_y = random_;
  const auto reset_y = [&] {
    random_ = before_y;
    y.poison();
    fill(y, scalars.beta == 0 ? std::vector<Range>{} : outputs);
    y.upload();
  };
  const auto run = [&] {
    // The plan of a row-major workload has the directions of the column-major one swapped.
    if (direction == request_.direction()) {
      plan_->apply(x.on_device(), y.on_device(), scalars);
    } else {
      plan_->apply_transposed(x.on_device(), y.on_device(), scalars);
    }
    request_.device().synchronize();
    return y.download();
  };
  reset_y();
  const kernels::Reference reference = compute_reference(
      workload, direction, {request_.precision(), matrices_->on_host(), x.on_host(), y.on_host()},
      scalars, outputs);
  const std::string first_bytes = run();

  const auto fault = [&](const std::string& what) {
    constexpr std::array kinds{"positive", "signed", "wide"};
    return fmt::format("{}, alpha {}, beta {}, {} data: {}", forward ? "forward" : "transposed",
                       scalars.alpha, scalars.beta, kinds[static_cast<int>(data_)], what);
  };
  const kernels::VectorDeviation deviation =
      measure_deviation(reference, request_.precision(), y.on_host());
  // A baseline promises no class, as its long sums may miss one, but it must not be wrong.
  if (baseline_ ? deviation.error > 10 * error_limit(request_.accuracy())
                : !deviation.meets(request_.accuracy())) {
    return fault(fmt::format("error {:.3g} in the {} numbers from {}; bias {:.3g}", deviation.error,
                             deviation.worst.size, deviation.worst.start, deviation.bias));
  }
  if (!y.guards_hold()) {
    return fault("wrote outside the output");
  }
  if (x.download() != x_bytes) {
    return fault("changed the input");
  }
  reset_y();
  return run() == first_bytes ? "" : fault("a second run gave other bits");
}

}  // namespace cometune::testing
