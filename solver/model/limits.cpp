#include "cometune/solver/model/limits.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cometune/base/error.hpp"
#include "cometune/solver/model/spelling.hpp"

namespace cometune::model {

std::int64_t moments_per_face(int groups, Orders orders, bool three_dimensional) {
  const auto pairs = [](std::int64_t order) { return (order + 1) * (order + 2) / 2; };
  if (three_dimensional) {
    return groups * pairs(orders.space) * pairs(orders.angle);
  }
  // A 2-D mesh is its own mirror image in z, so only even polar orders appear.
  std::int64_t angles = 0;
  for (int polar = 0; polar <= orders.angle; polar += 2) {
    angles += orders.angle - polar + 1;
  }
  return groups * angles * (orders.space + 1);
}

void check_orders(const Problem& problem) {
  const Orders orders = problem.orders;
  for (const auto& [name, order] : {std::pair{"space", orders.space}, {"angle", orders.angle}}) {
    if (order < 0 || order > limits::order) {
      throw InputError(
          fmt::format("the {} order is {}; choose one from 0 to {}", name, order, limits::order));
    }
  }
  const int groups = first_face_group_count(problem);
  if (groups < 1 || groups > problem.groups) {
    throw InputError(
        fmt::format("the faces cannot have {} groups; choose from 1 to the problem's {}", groups,
                    problem.groups));
  }
  const std::int64_t moments =
      moments_per_face(groups, orders, problem.types.at(0).shape.three_dimensional());
  if (moments > limits::moments_per_face) {
    throw InputError(fmt::format(
        "orders ({}, {}) with {} groups give {} moments a face, past the limit of {}; lower them",
        orders.space, orders.angle, groups, moments, limits::moments_per_face));
  }
}

std::int64_t parse_histories(std::string_view text) {
  const double count = parse_number(text).value_or(0);
  if (count < 1 || count > limits::histories || count != std::floor(count)) {
    throw InputError(fmt::format("histories is {}; give a whole number from 1 to {:g}, such as 1e7",
                                 quote(text), double{limits::histories}));
  }
  return static_cast<std::int64_t>(count);
}

}  // namespace cometune::model
