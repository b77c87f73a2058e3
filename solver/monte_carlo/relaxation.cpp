#include "cometune/solver/monte_carlo/relaxation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "cometune/solver/transport/sites.hpp"

namespace cometune::monte_carlo {
namespace {

/// For what no function of place shows, such as the share of fuels with different spectra.
constexpr double shortest_relaxation = 2;

/// One history along one axis of the core.
struct Move {
  double from = 0;
  double to = 0;
  double weight = 0;
};

/// The stretch of the axis that holds all moves.
struct Extent {
  double low = 0;
  double width = 0;
};

/// A neutron that leaves a sector jumps to an image of its place. With n turns and a mirror at the
/// angle α, neither r nor r cos(n (θ − α)) / n changes by that.
model::Point invariants(const model::Problem& problem, model::Point place) {
  const std::vector<model::Motion>& motions = problem.symmetry;
  const auto turns =
      static_cast<double>(std::ranges::count(motions, false, &model::Motion::mirrored));
  const double mirror = std::numbers::pi * motions.back().turns / problem.types.front().shape.sides;
  const double radius = std::hypot(place.x, place.y);
  return {radius, radius * std::cos(turns * (std::atan2(place.y, place.x) - mirror)) / turns};
}

std::array<double, 3> smooth_place(const model::Problem& problem, int index,
                                   transport::Vector position) {
  const model::Mesh& mesh = problem.meshes[index];
  const auto [x, y, z] = transport::place_in_core(mesh, problem.types[mesh.type].shape, position);
  const model::Point place{x, y};
  const model::Point smooth = problem.symmetry.size() > 1 ? invariants(problem, place) : place;
  return {smooth.x, smooth.y, z};
}

std::vector<Move> moves_along(int axis, const model::Problem& problem,
                              std::span<const transport::Birth> births,
                              std::span<const transport::FissionSite> sites) {
  std::vector<Move> moves(sites.size());
  for (std::size_t history = 0; history < sites.size(); ++history) {
    const transport::Birth& birth = births[history];
    const transport::FissionSite& site = sites[history];
    moves[history] = {smooth_place(problem, birth.mesh, birth.position)[axis],
                      smooth_place(problem, site.mesh, site.position)[axis],
                      static_cast<double>(site.weight)};
  }
  return moves;
}

Extent extent_of(const std::vector<Move>& moves) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const Move& move : moves) {
    low = std::min({low, move.from, move.to});
    high = std::max({high, move.from, move.to});
  }
  return {low, high - low};
}

/// For f = `shape` of the place, which runs from 0 to 1 over the extent.
double smooth_relaxation(const std::vector<Move>& moves, Extent extent, double (*shape)(double)) {
  double weights = 0;
  double sum = 0;
  double squares = 0;
  double changes_squared = 0;
  for (const Move& move : moves) {
    const double before = shape((move.from - extent.low) / extent.width);
    const double after = shape((move.to - extent.low) / extent.width);
    weights += move.weight;
    sum += move.weight * after;
    squares += move.weight * after * after;
    changes_squared += move.weight * (after - before) * (after - before);
  }
  return changes_squared > 0 ? 2 * (squares - sum * sum / weights) / changes_squared : 0;
}

/// The slow mode of one large core.
double tilt(double place) {
  return place;
}

/// These two are the slow modes between periodic faces, where a tilt would jump.
double odd_wave(double place) {
  return std::sin(2 * std::numbers::pi * place);
}

double even_wave(double place) {
  return std::cos(2 * std::numbers::pi * place);
}

/// For f = 0 on one side of a plane and 1 on the other: the slow mode of parts that barely touch.
double cut_relaxation(const std::vector<Move>& moves, Extent extent) {
  constexpr int slices = 32;
  // Supposed to cross each cut besides those seen, since a count near zero is mostly chance.
  constexpr double unseen_histories = 4;
  const auto slice_of = [&](double place) {
    return std::min(slices - 1, static_cast<int>(slices * (place - extent.low) / extent.width));
  };
  std::array<double, slices> inside{};
  std::array<double, slices> crossing{};  // Through the upper side of each slice.
  double total = 0;
  for (const Move& move : moves) {
    const int from = slice_of(move.from);
    const int to = slice_of(move.to);
    for (int cut = std::min(from, to); cut < std::max(from, to); ++cut) {
      crossing[cut] += move.weight;
    }
    inside[to] += move.weight;
    total += move.weight;
  }

  const double unseen = unseen_histories * total / static_cast<double>(moves.size());
  double slowest = 0;
  double below = 0;
  for (int cut = 0; cut < slices && total > 0; ++cut) {
    below += inside[cut];
    slowest = std::max(slowest, 2 * below * (1 - below / total) / (crossing[cut] + unseen));
  }
  return slowest;
}

}  // namespace

double relaxation_generations(const model::Problem& problem,
                              std::span<const transport::Birth> births,
                              std::span<const transport::FissionSite> sites) {
  double slowest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<Move> moves = moves_along(axis, problem, births, sites);
    const Extent extent = extent_of(moves);
    if (extent.width > 0) {
      slowest = std::max(slowest, cut_relaxation(moves, extent));
      for (const auto shape : {tilt, odd_wave, even_wave}) {
        slowest = std::max(slowest, smooth_relaxation(moves, extent, shape));
      }
    }
  }
  return shortest_relaxation + slowest;
}

double mesh_relaxation_generations(const model::Problem& problem,
                                   std::span<const transport::Birth> births,
                                   std::span<const transport::FissionSite> sites) {
  double weights = 0;
  double changes_squared = 0;
  for (int axis = 0; axis < 2; ++axis) {
    for (const Move& move : moves_along(axis, problem, births, sites)) {
      weights += move.weight;
      changes_squared += move.weight * (move.to - move.from) * (move.to - move.from);
    }
  }
  const double variance = std::pow(problem.types.front().shape.greatest_width(), 2) / 12;
  return shortest_relaxation + (changes_squared > 0 ? 2 * variance * weights / changes_squared : 0);
}

}  // namespace cometune::monte_carlo
