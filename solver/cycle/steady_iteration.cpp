#include "cometune/solver/cycle/steady_iteration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cometune/base/error.hpp"
#include "cometune/solver/linalg/anderson.hpp"

namespace cometune::cycle {
namespace {

using results::Estimate;
using results::Results;

constexpr int most_solves = 8;
constexpr int most_trials = 200;
constexpr int most_heatings = 300;

/// The temperatures and the xenon of a PWR are worth about this much in k. A change of the powers
/// by some share of the highest moves k by less than that share of it.
constexpr double worth_of_heat = 0.02;
constexpr double worth_of_xenon = 0.03;

/// Over the highest of the first.
double largest_difference(const std::vector<double>& first, const std::vector<double>& second) {
  double largest = 0;
  for (std::size_t mesh = 0; mesh < first.size(); ++mesh) {
    largest = std::max(largest, std::fabs(first[mesh] - second[mesh]));
  }
  return largest > 0 ? largest / std::ranges::max(first) : 0;
}

}  // namespace

SteadyIteration::SteadyIteration(const model::Problem& problem, results::Solver& solver,
                                 const Request& request)
    : request_(request),
      core_(problem, request),
      solver_(solver),
      k_allowance_(request.k_allowance.value_or(request.target / 10)),
      power_allowance_(2 * std::max(request.target, results::usual_target)) {}

void SteadyIteration::approach(std::vector<double> burnups) {
  core_.burn_to(std::move(burnups));
  trials_ = 0;
  if (finder_) {
    finder_->restart(try_value(value_));
  }
  approach_root();
}

Results SteadyIteration::converge() {
  for (int solves = 1;; ++solves) {
    approach_root();
    Results results = solve();
    if (!results.converged || confirm()) {
      return results;
    }
    if (solves == most_solves) {
      results.converged = false;
      request_.context.reporter.warn(
          fmt::format("not converged: the state still changed after {} solves", solves));
      return results;
    }
  }
}

Results SteadyIteration::give_up(const results::Unsettled& cause) {
  report_solve();
  Results results = solver_.solve_only(core_.problem());
  // A solve that does not converge has its own warning.
  if (results.converged) {
    request_.context.reporter.warn(cause.what());
  }
  results.converged = false;
  results.k_bound = results.pin_bound = std::nullopt;
  return results;
}

void SteadyIteration::require_in_range() const {
  if (core_.has_feedback()) {
    core_.require_in_range();
  }
}

void SteadyIteration::complete_search(const Results& results) {
  if (results.converged) {
    require_root(results);
    require_in_range();
  }
  report_.finding = finding_of(results);
}

double SteadyIteration::root() const {
  return value_ - excess_of(last_.k) / finder_.value().slope();
}

double SteadyIteration::allowed_distance() const {
  return allowed_miss() / std::fabs(finder_.value().slope());
}

Estimate SteadyIteration::estimate(const SharedProblem& problem) {
  ++report_.estimates;
  return solver_.estimate(problem);
}

/// As 1 / k, which is nearly linear in an absorber, but scaled to be a difference in k.
double SteadyIteration::excess_of(double k) const {
  const double wanted = request_.search.value().k;
  return wanted * (1 - wanted / k);
}

/// Iterates the powers and the state on each other. Far from a search's root, it does so only until
/// the excess is roughly known.
void SteadyIteration::settle(bool may_be_rough) {
  // A plain step overshoots, since a hot region loses more power than made it hot.
  constexpr double damping = 0.5;
  const double tolerance = std::clamp(k_allowance_, 1e-5, 1e-4);
  linalg::Anderson anderson(vectors_);
  for (int done = 0; done < most_heatings; ++done) {
    last_ = estimate(core_.problem());
    if (!core_.has_feedback()) {
      return;
    }
    const double of_xenon = largest_difference(core_.xenon_for(last_), core_.xenon());
    const double residual = std::max(largest_difference(last_.fissions, core_.powers()), of_xenon);
    const double worth = worth_of_heat + (last_.xenon.empty() ? 0 : worth_of_xenon);
    if (residual <= tolerance ||
        (may_be_rough && worth * residual < std::fabs(excess_of(last_.k)) / 10)) {
      return;
    }
    const linalg::Vector powers = vectors_.upload(core_.powers());
    const linalg::Vector step = vectors_.upload(last_.fissions);
    vectors_.combine(step, {{damping, step}, {-damping, powers}});
    double no_scalar = 0;
    anderson.accelerate(powers, 0, step, no_scalar);
    vectors_.combine(powers, {{1, powers}, {1, step}});
    std::vector<double> next = vectors_.download(powers);
    std::ranges::transform(next, next.begin(), [](double power) { return std::max(power, 0.0); });
    // The xenon did not go with these powers, so their step says little about later ones.
    if (of_xenon == residual) {
      anderson.forget();
    }
    core_.heat_by(std::move(next), last_);
  }
  // A core far beyond boiling need not settle.
  core_.require_in_range();
  throw results::Unsettled(
      "not converged: the powers and the temperatures do not settle on each other");
}

Trial SteadyIteration::try_value(double value, bool may_be_rough) {
  if (++trials_ > most_trials) {
    throw results::Unsettled("not converged: the search does not close in on any value");
  }
  core_.move_to(value);
  settle(may_be_rough);
  value_ = value;
  request_.context.reporter.say(
      fmt::format("At {:.2f} {}, k is about {:.5f}", value, unit(), last_.k));
  return {value, excess_of(last_.k)};
}

/// Without a search, the state only settles.
void SteadyIteration::approach_root() {
  if (!request_.search) {
    settle();
    return;
  }
  if (!finder_) {
    const Trial low = try_value(request_.search->range.low);
    const Trial high = try_value(request_.search->range.high);
    finder_.emplace(low, high, std::max(2 * k_allowance_, 4 * last_.k_sigma));
  }
  do {
    finder_->add(try_value(finder_->next(), finder_->has_root()));
  } while (!finder_->is_done(std::max(k_allowance_ / 10, 2 * last_.k_sigma)));
}

Results SteadyIteration::solve() {
  if (core_.has_feedback()) {
    const Estimate rougher = estimate(core_.rougher());
    report_.interpolation_error = std::fabs(rougher.k - last_.k);
    core_.state_errors(report_.interpolation_error + k_allowance_,
                       largest_difference(last_.fissions, rougher.fissions) + power_allowance_);
  }
  report_solve();
  return solver_.solve(core_.problem());
}

void SteadyIteration::report_solve() {
  if (core_.has_feedback()) {
    report_.heat = core_.heat();
    report_.xenon = core_.xenon();
  }
  ++report_.solves;
  report_.problem = core_.problem();
}

/// Whether the state that the last solve had is the one that its own powers lead to.
bool SteadyIteration::confirm() {
  const double foretold = last_.k;
  const Estimate solved = estimate(core_.problem());
  settle();
  bool is_steady = std::fabs(last_.k - solved.k) <= k_allowance_ &&
                   largest_difference(last_.fissions, solved.fissions) <= power_allowance_;
  if (finder_ && solver_.has_estimates()) {
    finder_->shift(excess_of(last_.k) - excess_of(foretold));
    finder_->add({value_, excess_of(last_.k)});
    is_steady = is_steady && finder_->is_done(allowed_miss());
  }
  return is_steady;
}

/// An end of the range is an answer if the wanted k is within its bound.
void SteadyIteration::require_root(const Results& results) const {
  const Search& search = request_.search.value();
  const double doubt = std::max(allowed_miss(), results.k_bound.value_or(0));
  if (finder_.value().has_root() || std::fabs(results.k - search.k) <= doubt) {
    return;
  }
  throw Failure(
      fmt::format("no {} from {:g} to {:g} {} gives k = {:g}; the nearest is {:.5f}, at {:g} {}",
                  search.bank ? "position of bank " + model::quote(*search.bank) : "boron",
                  search.range.low, search.range.high, unit(), search.k, results.k, value_, unit()),
      {"range"});
}

/// The slope is measured over a step that is short, but long beside the errors of k.
Finding SteadyIteration::finding_of(const Results& results) {
  const Search& search = request_.search.value();
  Finding finding{.search = search, .value = value_};
  const double width = search.range.high - search.range.low;
  const double change = std::max(results::usual_target, 20 * last_.k_sigma);
  const double step = std::min(width / 4, change / std::fabs(finder_.value().slope()));
  const double k = last_.k;
  try_value(value_ + (value_ + step <= search.range.high ? step : -step), false);
  finding.slope = (last_.k - k) / (value_ - finding.value);
  if (results.k_bound) {
    const double error = *results.k_bound + std::fabs(results.k - search.k);
    finding.bound = std::min(width, error / std::fabs(finding.slope));
  }
  finding.trials = trials_;
  return finding;
}

/// Of the wanted k. It counts in the bound of the value that is found.
double SteadyIteration::allowed_miss() const {
  return std::max(request_.target / 4, 2 * last_.k_sigma);
}

const char* SteadyIteration::unit() const {
  return request_.search.value().bank ? "cm" : "ppm";
}

}  // namespace cometune::cycle
