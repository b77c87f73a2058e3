#include "cometune/solver/linalg/krylov_schur.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cometune/base/error.hpp"

namespace cometune::linalg {
namespace {

/// The small eigenproblem can cost as much as an application, so it is not solved at every step.
constexpr int steps_between_checks = 4;

std::vector<double> part_of(const Eigenpair& pair, bool imaginary) {
  std::vector<double> part;
  part.reserve(pair.vector.size());
  for (const std::complex<double>& entry : pair.vector) {
    part.push_back(imaginary ? entry.imag() : entry.real());
  }
  return part;
}

}  // namespace

RitzValue KrylovSchur::run(Span vector, const StoppingCriterion<RitzValue>& stop) {
  if (basis_.empty()) {
    basis_.push_back(vectors_.zeros(vector.size));
  }
  vectors_.combine(basis_[0], {{1 / vectors_.norm(vector), vector}});
  projection_.assign(largest_basis, std::vector<double>(largest_basis + 1));
  size_ = 0;

  for (std::int64_t applications = 1;; ++applications) {
    const bool last = !extend() || applications >= stop.most_applications;
    if (!last && size_ % steps_between_checks != 0) {
      continue;
    }
    const std::vector<Eigenpair> pairs = eigenpairs(projection_, size_);
    if (pairs.empty()) {
      throw Failure("the eigenvalue iteration broke down: the operator is not finite");
    }
    const RitzValue ritz = assess(pairs);
    const bool is_real = pairs.front().value.imag() == 0;
    if (last || (is_real && stop.is_met(ritz))) {
      gap_ = ritz.gap > 0 ? ritz.gap : gap_;
      expand(part_of(pairs.front(), false), vector);
      return ritz;
    }
    if (size_ == largest_basis) {
      restart(pairs);
    }
  }
}

bool KrylovSchur::extend() {
  if (basis_.size() == size_ + 1) {
    basis_.push_back(vectors_.zeros(basis_[0].size));
  }
  const Span next = basis_[size_ + 1];
  matrix_(basis_[size_], next);
  std::vector<double>& column = projection_[size_];
  ++size_;

  // Most of the new vector lies along the last few. Taking those away first is cheap, and one pass
  // over all then usually cancels so little that it leaves the vector orthogonal to rounding.
  constexpr int last_few = 3;
  orthogonalise(next, std::max(size_ - last_few, 0), column);
  if (orthogonalise(next, 0, column) > 0.5) {
    orthogonalise(next, 0, column);
  }

  column[size_] = vectors_.norm(next);
  const double length =
      std::sqrt(std::inner_product(column.begin(), column.end(), column.begin(), 0.0));
  const double rounding = vectors_.precision() == kernels::Precision::float64 ? 1e-15 : 1e-7;
  if (!(column[size_] > rounding * length)) {
    return false;
  }
  vectors_.scale(next, 1 / column[size_]);
  return true;
}

double KrylovSchur::orthogonalise(Span next, int first, std::vector<double>& column) {
  std::vector<Span> spans(basis_.begin() + first, basis_.begin() + size_);
  spans.push_back(next);
  const std::vector<double> shares = vectors_.dots(spans, next);
  std::vector<Term> terms{{1, next}};
  double taken = 0;
  for (int index = first; index < size_; ++index) {
    const double share = shares[index - first];
    terms.push_back({-share, basis_[index]});
    column[index] += share;
    taken += share * share;
  }
  vectors_.combine(next, terms);
  return taken / shares.back();
}

RitzValue KrylovSchur::assess(const std::vector<Eigenpair>& pairs) const {
  const Eigenpair& dominant = pairs.front();
  std::complex<double> leftover = 0;
  for (int column = 0; column < size_; ++column) {
    leftover += projection_[column][size_] * dominant.vector[column];
  }
  const double lambda = dominant.value.real();
  RitzValue ritz{lambda, std::abs(leftover) / std::fabs(lambda), gap_};
  if (pairs.size() > 1) {
    ritz.gap = std::min(gap_, std::abs(dominant.value - pairs[1].value) / std::fabs(lambda));
  }
  return ritz;
}

void KrylovSchur::restart(const std::vector<Eigenpair>& pairs) {
  // A complex pair is kept whole, as its real and imaginary parts.
  SmallMatrix wanted;
  for (int index = 0; index < kept_at_restart; ++index) {
    wanted.push_back(part_of(pairs[index], false));
    wanted.push_back(part_of(pairs[index], true));
  }
  const SmallMatrix kept = orthonormalised(wanted);
  const int count = static_cast<int>(kept.size());

  SmallMatrix projection(largest_basis, std::vector<double>(largest_basis + 1));
  for (int column = 0; column < count; ++column) {
    std::vector<double> image(size_ + 1);
    for (int inner = 0; inner < size_; ++inner) {
      for (int row = 0; row <= size_; ++row) {
        image[row] += projection_[inner][row] * kept[column][inner];
      }
    }
    for (int row = 0; row < count; ++row) {
      projection[column][row] =
          std::inner_product(kept[row].begin(), kept[row].end(), image.begin(), 0.0);
    }
    projection[column][count] = image[size_];

    if (spare_.size() == column) {
      spare_.push_back(vectors_.zeros(basis_[0].size));
    }
    expand(kept[column], spare_[column]);
  }
  std::swap_ranges(spare_.begin(), spare_.begin() + count, basis_.begin());
  std::swap(basis_[count], basis_[size_]);
  projection_ = projection;
  size_ = count;
}

void KrylovSchur::expand(const std::vector<double>& coefficients, Span result) {
  std::vector<Term> terms;
  terms.reserve(size_);
  for (int index = 0; index < size_; ++index) {
    terms.push_back({coefficients[index], basis_[index]});
  }
  vectors_.combine(result, terms);
}

}  // namespace cometune::linalg
