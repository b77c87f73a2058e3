#include "batch_trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <cstring>

namespace cometune::testing {
namespace {

using namespace kernels;
using Value = std::complex<double>;

/// Numbers on the device, and the values that they stand for.
class Operand {
 public:
  Operand(const Request& request, bool is_matrices, std::int64_t size, int shift)
      : device_(request.device()),
        numbers_(is_matrices || !has_short_matrices(request.given().numbers)
                     ? request.given().numbers
                     : Numbers::real),
        width_(is_matrices ? request.matrix_number_bytes() : request.vector_number_bytes()),
        origin_(guard + shift),
        values_(size),
        bytes_((origin_ + size + guard) * width_, '\xff'),
        memory_(device_.allocate(bytes_.size())) {}

  Value operator[](std::int64_t index) const { return values_[index]; }

  void draw(std::int64_t index, bool is_signed, Random& random) {
    char* place = &bytes_[(origin_ + index) * width_];
    if (has_short_matrices(numbers_)) {
      // IEEE 754's fields: a sign, a biased exponent and a fraction.
      const int fraction_bits = numbers_ == Numbers::fp16 ? 10 : 7;
      const int bias = numbers_ == Numbers::fp16 ? 15 : 127;
      const int exponent = random.between(-4, 0);
      const int fraction = random.between(0, (1 << fraction_bits) - 1);
      const int sign = is_signed ? random.between(0, 1) : 0;
      const auto bits =
          static_cast<std::uint16_t>(sign << 15 | (exponent + bias) << fraction_bits | fraction);
      std::memcpy(place, &bits, sizeof bits);
      values_[index] =
          (1 - 2 * sign) * std::ldexp((1 << fraction_bits) + fraction, exponent - fraction_bits);
      return;
    }
    for (std::size_t part = 0; part < width_; part += part_bytes()) {
      const double wide = is_signed ? 2 * random.fraction() - 1 : random.fraction();
      const auto narrow = static_cast<float>(wide);
      std::memcpy(place + part, part_bytes() == 8 ? static_cast<const void*>(&wide) : &narrow,
                  part_bytes());
    }
    values_[index] = stored(index);
  }

  void upload() { device_.upload(memory_.get(), bytes_.data(), bytes_.size()); }

  void download() { device_.download(bytes_.data(), memory_.get(), bytes_.size()); }

  Value stored(std::int64_t index) const {
    const auto part = [&](std::size_t offset) {
      double wide = 0;
      float narrow = 0;
      std::memcpy(part_bytes() == 8 ? static_cast<void*>(&wide) : &narrow,
                  &bytes_[(origin_ + index) * width_ + offset], part_bytes());
      return wide + narrow;
    };
    return {part(0), numbers_ == Numbers::complex ? part(part_bytes()) : 0};
  }

  bool guards_hold() const {
    const auto is_poison = [](char byte) { return byte == '\xff'; };
    return std::all_of(bytes_.begin(), bytes_.begin() + origin_ * width_, is_poison) &&
           std::all_of(bytes_.end() - guard * width_, bytes_.end(), is_poison);
  }

  /// The buffer or, given any places, an array of pointers to those.
  void* argument(const std::vector<std::int64_t>& places) {
    char* first = static_cast<char*>(memory_.get()) + origin_ * width_;
    if (places.empty()) {
      return first;
    }
    std::vector<char*> pointers;
    pointers.reserve(places.size());
    for (const std::int64_t place : places) {
      pointers.push_back(first + place * width_);
    }
    pointers_ = device_.allocate(pointers.size() * sizeof(char*));
    device_.upload(pointers_.get(), static_cast<const void*>(pointers.data()),
                   pointers.size() * sizeof(char*));
    return pointers_.get();
  }

 private:
  static constexpr std::int64_t guard = 64;

  std::size_t part_bytes() const { return numbers_ == Numbers::complex ? width_ / 2 : width_; }

  Device& device_;
  Numbers numbers_;
  std::size_t width_;
  std::int64_t origin_;
  std::vector<Value> values_;
  std::string bytes_;
  Buffer memory_;
  Buffer pointers_{nullptr, nullptr};
};

class BatchTrial {
 public:
  BatchTrial(const Request& request, const Candidate& candidate, Random& random)
      : request_(request),
        workload_(request.given()),
        random_(random),
        is_aligned_(!random.one_in(3)),
        is_signed_(random.one_in(2)),
        matrices_(request, true, workload_.matrices_size, shift()),
        plan_(make_plan(request, candidate)) {
    const bool rounds_inputs =
        candidate.variant->info().baseline && has_short_matrices(workload_.numbers);
    limit_ = rounds_inputs ? 1e-2
                           : error_limit(request.accuracy()) *
                                 (candidate.variant->is_trusted(request) ? 1 : 10);
    std::vector<std::int64_t> places;
    for (const Batch& batch : workload_.batches) {
      for (std::int64_t index = 0; index < batch.count; ++index) {
        places.push_back(place_of(batch, index, 0, 0));
        for (std::int64_t entry = 0; entry < std::int64_t{batch.rows} * batch.columns; ++entry) {
          matrices_.draw(place_of(batch, index, entry % batch.rows, entry / batch.rows), is_signed_,
                         random_);
        }
      }
    }
    matrices_.upload();
    plan_->update_matrices(
        matrices_.argument(workload_.by_pointers ? places : std::vector<std::int64_t>()));
  }

  std::string apply(bool forward, Scalars scalars) {
    Operand x(request_, false, forward ? workload_.x_size : workload_.y_size, shift());
    Operand y(request_, false, forward ? workload_.y_size : workload_.x_size, shift());
    for (std::int64_t index = 0; index < (forward ? workload_.x_size : workload_.y_size); ++index) {
      x.draw(index, is_signed_, random_);
    }
    for (std::int64_t index = 0;
         scalars.beta != 0 && index < (forward ? workload_.y_size : workload_.x_size); ++index) {
      y.draw(index, is_signed_, random_);
    }
    x.upload();
    y.upload();
    const std::vector<std::int64_t> inputs = places_of_vectors(forward);
    const std::vector<std::int64_t> outputs = places_of_vectors(!forward);
    const void* input = x.argument(workload_.by_pointers ? inputs : std::vector<std::int64_t>());
    void* output = y.argument(workload_.by_pointers ? outputs : std::vector<std::int64_t>());
    (plan_.get()->*(forward ? &Plan::apply : &Plan::apply_transposed))(input, output, scalars,
                                                                       nullptr);
    request_.device().synchronize();
    y.download();

    std::size_t product = 0;
    for (const Batch& batch : workload_.batches) {
      for (std::int64_t index = 0; index < batch.count * batch.vectors; ++index, ++product) {
        const double error = error_of(batch, index / batch.vectors, forward, scalars,
                                      {x, inputs[product]}, {y, outputs[product]});
        if (!(error <= limit_)) {
          return fmt::format("{}, alpha {}, beta {}: error {:.3g} in product {}",
                             forward ? "forward" : "transposed", scalars.alpha, scalars.beta, error,
                             product);
        }
      }
    }
    return y.guards_hold() ? "" : "wrote outside the output";
  }

 private:
  struct Vector {
    const Operand& buffer;
    std::int64_t first;
  };

  int shift() { return is_aligned_ ? 0 : random_.between(0, 7); }

  std::int64_t place_of(const Batch& batch, std::int64_t index, std::int64_t row,
                        std::int64_t column) const {
    return batch.offset + index * batch.step +
           (workload_.row_major ? row * batch.leading_dimension + column
                                : column * batch.leading_dimension + row);
  }

  /// Pointers run backwards through each batch's vectors, which no stride would do.
  std::vector<std::int64_t> places_of_vectors(bool in_x) const {
    std::vector<std::int64_t> places;
    std::int64_t next = 0;
    for (const Batch& batch : workload_.batches) {
      const std::int64_t products = batch.count * batch.vectors;
      const std::int64_t length = in_x ? batch.columns : batch.rows;
      for (std::int64_t index = 0; index < products; ++index) {
        places.push_back(next + length * (workload_.by_pointers ? products - 1 - index : index));
      }
      next += products * length;
    }
    return places;
  }

  double error_of(const Batch& batch, std::int64_t matrix, bool forward, Scalars scalars, Vector x,
                  Vector y) const {
    double squared_error = 0;
    double squared_size = 0;
    for (int output = 0; output < (forward ? batch.rows : batch.columns); ++output) {
      const Value kept = scalars.beta * y.buffer[y.first + output];
      double real = 0;
      double imaginary = 0;
      double size = 0;
      for (int term = 0; term < (forward ? batch.columns : batch.rows); ++term) {
        const Value entry = matrices_[forward ? place_of(batch, matrix, output, term)
                                              : place_of(batch, matrix, term, output)];
        const Value input = x.buffer[x.first + term];
        real += entry.real() * input.real() - entry.imag() * input.imag();
        imaginary += entry.real() * input.imag() + entry.imag() * input.real();
        size += (std::abs(entry.real()) + std::abs(entry.imag())) *
                (std::abs(input.real()) + std::abs(input.imag()));
      }
      squared_error += std::norm(y.buffer.stored(y.first + output) -
                                 scalars.alpha * Value(real, imaginary) - kept);
      squared_size += std::pow(std::abs(scalars.alpha) * size + std::abs(kept), 2);
    }
    return std::sqrt(squared_error / squared_size);
  }

  const Request& request_;
  const Workload& workload_;
  Random& random_;
  bool is_aligned_;
  bool is_signed_;
  Operand matrices_;
  std::unique_ptr<Plan> plan_;
  double limit_ = 0;
};

}  // namespace

std::string try_batches(const Request& request, const Candidate& candidate, Random& random) {
  BatchTrial trial(request, candidate, random);
  const bool is_first_plain = random.one_in(2);
  const Scalars others = random.one_in(3) ? Scalars{1, 1} : Scalars{-1.5, 0.25};
  const std::string fault = trial.apply(true, is_first_plain ? Scalars() : others);
  return fault.empty() ? trial.apply(false, is_first_plain ? others : Scalars()) : fault;
}

}  // namespace cometune::testing
