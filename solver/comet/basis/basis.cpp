#include "cometune/solver/comet/basis/basis.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cometune/base/error.hpp"

namespace cometune::response {
namespace {

/// All pairs of total degree up to `order` whose second degree is a multiple of `second_step`.
std::vector<Degrees> degree_pairs(int order, int second_step) {
  std::vector<Degrees> pairs;
  for (int total = 0; total <= order; ++total) {
    for (int second = 0; second <= total; second += second_step) {
      pairs.push_back({total - second, second});
    }
  }
  return pairs;
}

/// Gram–Schmidt on the Legendre products. The domain has both mirrors, so parities survive.
std::vector<double> orthonormalise(const FactorsView& factors, const Quadrature& quadrature) {
  const int count = factors.count;
  const std::size_t points = quadrature.size();
  // Each row is a function: its weighted values at the points, then its coefficients.
  std::vector<std::vector<double>> rows(count, std::vector<double>(points + count));
  for (std::size_t point = 0; point < points; ++point) {
    double values[most_factors];
    factors.legendre_products(quadrature[point].point, values);
    for (int row = 0; row < count; ++row) {
      rows[row][point] = std::sqrt(quadrature[point].weight) * values[row];
    }
  }
  const auto overlap = [&](int row, int other) {
    double sum = 0;
    for (std::size_t point = 0; point < points; ++point) {
      sum += rows[row][point] * rows[other][point];
    }
    return sum;
  };

  std::vector<double> coefficients;
  for (int row = 0; row < count; ++row) {
    rows[row][points + row] = 1;
    // Twice over, since one pass loses digits at high orders.
    for (int step = 0; step < 2 * row; ++step) {
      const double shared = overlap(row, step % row);
      for (std::size_t entry = 0; entry < points + count; ++entry) {
        rows[row][entry] -= shared * rows[step % row][entry];
      }
    }
    const double norm = std::sqrt(overlap(row, row));
    for (double& entry : rows[row]) {
      entry /= norm;
    }
    coefficients.insert(coefficients.end(), rows[row].end() - count, rows[row].end());
  }
  coefficients.front() = 1;
  return coefficients;
}

}  // namespace

Basis::Basis(const model::MeshShape& shape, model::FaceGroups groups, model::Orders orders)
    : shape_{.sides = shape.sides, .pitch = 2, .height = shape.three_dimensional() ? 2.0 : 0.0},
      groups_(groups.count()),
      face_groups_(std::move(groups)),
      orders_(orders) {
  for (int group = 0; group < groups_; ++group) {
    face_group_of_.resize(face_groups_.starts[group + 1], group);
  }
  COMETUNE_ASSERT(std::max(orders.space, orders.angle) <= highest_order);
  // In 2-D nothing depends on z, and headings up and down are alike.
  const bool has_ends = shape.three_dimensional();
  places_ = {orders.space, degree_pairs(orders.space, has_ends ? 1 : highest_order + 1)};
  headings_ = {orders.angle, degree_pairs(orders.angle, has_ends ? 1 : 2)};

  for (const Degrees& pair : places_.degrees) {
    places_.side_norms.push_back(std::sqrt((2 * pair.first + 1) * (2 * pair.second + 1)));
  }
  for (const Degrees& pair : headings_.degrees) {
    headings_.side_norms.push_back(std::sqrt(2 * pair.first + 1));
  }
  if (has_ends) {
    const BasisView unfinished = view();
    places_.end_coefficients =
        orthonormalise(unfinished.places, end_face_quadrature(shape.sides, 2 * orders.space));
    headings_.end_coefficients =
        orthonormalise(unfinished.headings, disc_quadrature(2 * orders.angle));
  }

  for (int heading = 0; heading < headings_.degrees.size(); ++heading) {
    for (int place = 0; place < places_.degrees.size(); ++place) {
      moments_.push_back({place, heading});
    }
  }
  std::ranges::stable_sort(moments_, {},
                           [&](const Moment& moment) { return total_degree(moment); });
}

Basis::Basis(const model::Problem& problem)
    : Basis(problem.types.front().shape,
            problem.face_groups.joins_any()
                ? problem.face_groups
                : model::FaceGroups::even(problem.groups, problem.groups),
            problem.orders) {}

Basis Basis::low_order() const {
  Basis low = *this;
  std::erase_if(low.moments_, [&](const Moment& moment) { return total_degree(moment) > 1; });
  return low;
}

Degrees Basis::degrees(int function) const {
  const Degrees& place = places_.degrees[moments_[function].place];
  const Degrees& heading = headings_.degrees[moments_[function].heading];
  return {place.first + heading.first, place.second + heading.second};
}

std::vector<std::int32_t> Basis::all_degrees() const {
  std::vector<std::int32_t> all;
  for (const Moment& moment : moments_) {
    const Degrees& place = places_.degrees[moment.place];
    const Degrees& heading = headings_.degrees[moment.heading];
    all.insert(all.end(), {place.first, place.second, heading.first, heading.second});
  }
  return all;
}

std::vector<int> Basis::functions_from(model::Orders from) const {
  std::vector<int> found;
  for (int function = 0; function < functions(); ++function) {
    const Degrees& place = places_.degrees[moments_[function].place];
    const Degrees& heading = headings_.degrees[moments_[function].heading];
    if (place.first + place.second >= from.space || heading.first + heading.second >= from.angle) {
      found.push_back(function);
    }
  }
  return found;
}

int Basis::total_degree(const Moment& moment) const {
  const Degrees& place = places_.degrees[moment.place];
  const Degrees& heading = headings_.degrees[moment.heading];
  return place.first + place.second + heading.first + heading.second;
}

}  // namespace cometune::response
