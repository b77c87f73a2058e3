#include "cometune/solver/model/materials/discrete_angles.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "cometune/solver/model/limits.hpp"
#include "cometune/solver/model/materials/legendre.hpp"

namespace cometune::model {
namespace {

using Column = std::vector<double>;

constexpr int angle_steps = 128;  ///< of the scattering angle
constexpr int further_moments = 6;
/// In the fit, a given moment counts this much, and the further ones 1/4, 1/16, ….
constexpr double given_emphasis = 1e3;
constexpr double moment_tolerance = 2e-4;

double dot(const Column& left, const Column& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

void subtract(Column& from, double factor, const Column& column) {
  for (std::size_t row = 0; row < from.size(); ++row) {
    from[row] -= factor * column[row];
  }
}

/// The factors of the chosen columns whose sum is nearest to `target`, by modified Gram-Schmidt.
Column least_squares(const std::vector<Column>& columns, const std::vector<int>& chosen,
                     Column target) {
  std::vector<Column> orthogonal;
  std::vector<Column> overlaps;
  Column factors;
  for (const int index : chosen) {
    Column column = columns[index];
    Column& overlap = overlaps.emplace_back();
    for (const Column& earlier : orthogonal) {
      overlap.push_back(dot(earlier, column) / dot(earlier, earlier));
      subtract(column, overlap.back(), earlier);
    }
    factors.push_back(dot(column, target) / dot(column, column));
    subtract(target, factors.back(), column);
    orthogonal.push_back(column);
  }
  for (int last = static_cast<int>(chosen.size()) - 1; last > 0; --last) {
    for (int earlier = 0; earlier < last; ++earlier) {
      factors[earlier] -= overlaps[last][earlier] * factors[last];
    }
  }
  return factors;
}

/// Least squares with no negative factor, by the active sets of Lawson and Hanson (1974).
class PositiveFit {
 public:
  PositiveFit(const std::vector<Column>& columns, const Column& target) : residual(target) {
    constexpr int most_rounds = 200;
    for (int round = 0; round < most_rounds && chosen.size() < target.size(); ++round) {
      if (!choose_another(columns)) {
        break;
      }
      while (!move_towards(least_squares(columns, chosen, target))) {
      }
      residual = target;
      for (std::size_t index = 0; index < chosen.size(); ++index) {
        subtract(residual, factors[index], columns[chosen[index]]);
      }
    }
  }

  std::vector<int> chosen;
  Column factors;
  Column residual;

 private:
  bool choose_another(const std::vector<Column>& columns) {
    int best = -1;
    double steepest = 1e-8;  // Above the rounding error of a slope.
    for (int index = 0; index < columns.size(); ++index) {
      const double slope = dot(columns[index], residual);
      if (slope > steepest && std::ranges::count(chosen, index) == 0) {
        best = index;
        steepest = slope;
      }
    }
    if (best >= 0) {
      chosen.push_back(best);
      factors.push_back(0);
    }
    return best >= 0;
  }

  /// Stops short, and returns false, where a factor reaches zero; its column is dropped.
  bool move_towards(const Column& goal) {
    double part = 1;
    int dropped = -1;
    for (int index = 0; index < goal.size(); ++index) {
      if (goal[index] < 0 && factors[index] / (factors[index] - goal[index]) <= part) {
        part = factors[index] / (factors[index] - goal[index]);
        dropped = index;
      }
    }
    for (int index = 0; index < goal.size(); ++index) {
      factors[index] += part * (goal[index] - factors[index]);
    }
    if (dropped >= 0) {
      chosen.erase(chosen.begin() + dropped);
      factors.erase(factors.begin() + dropped);
    }
    return dropped < 0;
  }
};

double cosine_at(int index) {
  return std::cos(std::numbers::pi * index / angle_steps);
}

/// [Legendre order][angle]: the weighted moments of scattering by that one angle.
const std::vector<std::vector<Column>>& moments_of_angles() {
  static const std::vector<std::vector<Column>> by_order = [] {
    std::vector<std::vector<Column>> all;
    for (int order = 0; order <= limits::legendre_order; ++order) {
      std::vector<Column>& columns = all.emplace_back(angle_steps + 1);
      for (int index = 0; index <= angle_steps; ++index) {
        double emphasis = 1;
        for_each_legendre(order + further_moments, cosine_at(index), [&](int degree, double value) {
          emphasis /= degree > order ? 4 : 1;
          columns[index].push_back(value * (degree > order ? emphasis : given_emphasis));
        });
      }
    }
    return all;
  }();
  return by_order;
}

bool is_negative_at(const std::vector<double>& moments, double cosine) {
  double sum = 0;
  for_each_legendre(static_cast<int>(moments.size()) - 1, cosine, [&](int degree, double value) {
    sum += (2 * degree + 1) * moments[degree] * value;
  });
  return sum < 0;
}

/// The cosines at which a series changes sign, in falling order. The search is even in angle, as
/// the roots are. Two that it cannot tell apart enclose under 1e-7 of the series' size.
std::vector<double> roots_of(const std::vector<double>& moments) {
  constexpr int halvings = 24;
  const int order = static_cast<int>(moments.size()) - 1;
  const int intervals = order > 1 ? 256 * order : 1;
  std::vector<double> roots;
  double start = 1;
  bool was_negative = is_negative_at(moments, start);
  for (int interval = 1; interval <= intervals; ++interval) {
    const double end = std::cos(std::numbers::pi * interval / intervals);
    if (is_negative_at(moments, end) != was_negative) {
      double before = start;
      double after = end;
      for (int halving = 0; halving < halvings; ++halving) {
        const double middle = (before + after) / 2;
        (is_negative_at(moments, middle) == was_negative ? before : after) = middle;
      }
      roots.push_back((before + after) / 2);
      was_negative = !was_negative;
    }
    start = end;
  }
  return roots;
}

}  // namespace

bool may_go_negative(const std::vector<double>& moments) {
  double swing = 0;
  for (int degree = 1; degree < moments.size(); ++degree) {
    swing += (2 * degree + 1) * std::fabs(moments[degree]);
  }
  return swing > moments[0];
}

double absolute_integral(const std::vector<double>& moments) {
  // ∫ (2l+1) P_l = P_(l+1) − P_(l−1) is exact from one root to the next.
  const int order = static_cast<int>(moments.size()) - 1;
  const auto antiderivative = [&](double cosine) {
    double sum = 0;
    for_each_legendre(order + 1, cosine, [&](int degree, double value) {
      const double below = degree > 0 ? moments[degree - 1] : 0;
      const double above = degree < order ? moments[degree + 1] : 0;
      sum += (below - above) * value / 2;
    });
    return sum;
  };
  double integral = 0;
  double previous = antiderivative(1);
  for (const double root : roots_of(moments)) {
    const double next = antiderivative(root);
    integral += std::fabs(next - std::exchange(previous, next));
  }
  return integral + std::fabs(antiderivative(-1) - previous);
}

std::vector<DiscreteAngle> discrete_angles(const std::vector<double>& moments) {
  if (!(moments[0] > 0)) {
    return {};
  }
  const int order = static_cast<int>(moments.size()) - 1;
  const std::vector<Column>& columns = moments_of_angles().at(order);
  Column target(columns.front().size());
  for (int degree = 0; degree <= order; ++degree) {
    target[degree] = given_emphasis * moments[degree] / moments[0];
  }

  const PositiveFit fit(columns, target);
  for (int degree = 0; degree <= order; ++degree) {
    if (!(std::fabs(fit.residual[degree]) < given_emphasis * moment_tolerance)) {
      return {};
    }
  }
  const double sum = std::reduce(fit.factors.begin(), fit.factors.end());
  std::vector<DiscreteAngle> angles(fit.chosen.size());
  for (std::size_t index = 0; index < angles.size(); ++index) {
    angles[index] = {cosine_at(fit.chosen[index]), fit.factors[index] / sum};
  }
  return angles;
}

}  // namespace cometune::model
