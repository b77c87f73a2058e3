#include "cometune/solver/monte_carlo/relaxation.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include "solver/sample_cores.hpp"

namespace cometune::monte_carlo {
namespace {

/// For neutrons in one large mesh whose birth and fission `draw` gives, along y.
double relaxation_of(const std::function<std::pair<double, double>()>& draw) {
  const model::Problem problem = testing::sample_problem(
      "{shape: square, pitch: 1000, legend: {F: fuel}, map: [F], boundary: {sides: vacuum}}");
  std::vector<transport::Birth> births;
  std::vector<transport::FissionSite> sites;
  for (int history = 0; history < 50'000; ++history) {
    const auto [from, to] = draw();
    births.push_back({.position = {0, from, 0}});
    sites.push_back({.position = {0, to, 0}, .weight = 1});
  }
  return relaxation_generations(problem, births, sites);
}

TEST(Relaxation, OfARingIsThatOfDiffusion) {
  // Steps of variance s² damp the wave of length L by 2π²s² / L² a generation.
  constexpr double length = 200;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> place(-length / 2, length / 2);
  std::normal_distribution<double> step(0, 8);
  const double found = relaxation_of([&] {
    const double from = place(random);
    return std::pair(from, std::remainder(from + step(random), length));
  });
  EXPECT_NEAR(found, std::pow(length / (std::numbers::pi * 8), 2) / 2, 4);
}

TEST(Relaxation, OfASlabIsNearlyThatOfDiffusion) {
  // Between mirrors the slowest wave has the length 2L.
  constexpr double length = 200;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> place(0, length);
  std::normal_distribution<double> step(0, 8);
  const double found = relaxation_of([&] {
    const double from = place(random);
    return std::pair(from, std::fabs(std::remainder(from + step(random), 2 * length)));
  });
  const double slab = 2 * std::pow(length / (std::numbers::pi * 8), 2);
  EXPECT_GT(found, 0.75 * slab);
  EXPECT_LT(found, slab);
}

TEST(Relaxation, OfDistantPinsThatShareTheirNeutronsIsShort) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> within_pin(-0.5, 0.5);
  std::bernoulli_distribution first_pin(0.5);
  const auto place = [&] { return (first_pin(random) ? -5 : 5) + within_pin(random); };
  EXPECT_LT(relaxation_of([&] { return std::pair{place(), place()}; }), 4);
}

TEST(Relaxation, OfTwoPartsThatBarelyTouchIsThatOfTheirExchange) {
  // If each sends the share c to the other, their difference falls by 2c a generation.
  constexpr double exchange = 0.005;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> place(5, 45);
  std::bernoulli_distribution crosses(exchange);
  double side = 1;
  const double found = relaxation_of([&] {
    side = -side;
    const double from = side * place(random);
    return std::pair(from, (crosses(random) ? -side : side) * place(random));
  });
  EXPECT_NEAR(found, 1 / (2 * exchange), 20);
}

}  // namespace
}  // namespace cometune::monte_carlo
