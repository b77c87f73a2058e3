#include "cometune/solver/cycle/burnup/cycles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cometune/base/digest.hpp"
#include "cometune/solver/cycle/burnup/critical_burn.hpp"
#include "cometune/solver/cycle/burnup/cycle_section.hpp"

namespace cometune::cycle {
namespace {

constexpr int most_steps = 2000;

std::string key_of(const Plan& plan, const CycleRun& run) {
  return Digest().add(plan.digest).add(run.solver_key).add(run.request.target).hex();
}

class Cycles {
 public:
  Cycles(const Plan& plan, results::Solver& solver, const CycleRun& run)
      : plan_(plan),
        solver_(solver),
        run_(run),
        keeper_(run.checkpoint, "cometune-cycle-checkpoint", key_of(plan, run)),
        problem_(plan.cycles.front().read({}, {})),
        kilograms_per_cm_(plan.kilograms / Rods(problem_).whole_length()) {}

  Burnt run() {
    if (!resume()) {
      start_cycle(Burnups::even(problem_, value_or_zero(problem_.state, model::Variable::burnup)));
    }
    // A better loading starts from the burnups so far, so a halt must not lose them.
    std::optional<std::string> halt;
    try {
      while (!has_ended_ || cycle_ + 1 < plan_.cycles.size()) {
        if (has_ended_) {
          reload();
        } else {
          take_step();
        }
      }
    } catch (const Halt& cause) {
      halt = why_halted(cause);
    } catch (const results::Unsettled& cause) {
      halt = why_halted(cause);
    }
    results::Results results = last_.value();
    for (int index = 0; index < history_.size(); ++index) {
      results.converged = results.converged && history_.number(index, "converged") != 0;
      results.misses_target = results.misses_target || history_.number(index, "misses_target") != 0;
    }
    // The bounds would leave out the errors of all earlier steps.
    results.k_bound = results.pin_bound = std::nullopt;
    return {with_cycles(std::move(results), std::move(history_), std::move(burnups_), halt), halt};
  }

 private:
  CriticalBurn& burn() { return burn_.value(); }

  std::string why_halted(const Failure& cause) const {
    return fmt::format("cycle {} cannot go on from day {:.4g}: {}", cycle_ + 1, cycle_days_,
                       cause.what());
  }

  /// The last step is solved again, for its powers.
  bool resume() {
    const auto read = [this](const storage::Hdf5Group& group) {
      burnups_.pins = group.read<double>("pin_burnup");
      history_.read(group.group("steps"));
    };
    if (!keeper_.resume(read, run_.reporter)) {
      return false;
    }
    const int last = history_.size() - 1;
    cycle_ = std::llround(history_.number(last, "cycle")) - 1;
    step_ = std::llround(history_.number(last, "step"));
    cycle_days_ = history_.number(last, "cycle_days");
    earlier_days_ = history_.number(last, "days") - cycle_days_;
    has_ended_ = history_.number(last, "ends_cycle") != 0;
    burnups_.meshes = history_.at(last).at("mesh_burnup");
    run_.reporter.say(fmt::format("Resuming after step {} of cycle {}", step_, cycle_ + 1));
    problem_ = plan_.cycles.at(cycle_).read({}, {});
    start_burning(burnups_);
    keep_present();
    return true;
  }

  void start_burning(Burnups burnups) {
    Request request = run_.request;
    request.read = plan_.cycles[cycle_].read;
    const double kilograms = kilograms_per_cm_ * Rods(problem_).whole_length();
    per_day_ = 1e-6 * problem_.feedback.value().watts / kilograms;
    burn_.emplace(problem_, solver_, std::move(request), std::move(burnups), per_day_,
                  plan_.last_boron);
  }

  void start_cycle(Burnups burnups) {
    earlier_days_ += std::exchange(cycle_days_, 0);
    step_ = 0;
    has_ended_ = false;
    start_burning(std::move(burnups));
    if (burn().is_spent()) {
      throw Halt(
          fmt::format("the core has no boron to burn off: k is {:.5f} with {:.0f} ppm, and a cycle "
                      "ends at {:g}; load more reactive fuel, or withdraw the banks",
                      burn().results().k, std::max(burn().boron(), 0.0), plan_.last_boron));
    }
    record();
  }

  void reload() {
    const Cycle& next = plan_.cycles[++cycle_];
    model::Problem problem = next.read({}, {});
    Burnups moved = burnups_.moved(problem_, problem, next.sources);
    problem_ = std::move(problem);
    start_cycle(std::move(moved));
  }

  void take_step() {
    if (history_.size() > most_steps) {
      throw Halt(
          fmt::format("the cycles are past the limit of {} steps; give longer ones", most_steps));
    }
    const double left = plan_.cycles[cycle_].most_days.value_or(HUGE_VAL) - cycle_days_;
    const double length = plan_.steps[std::min(step_++, plan_.steps.size() - 1)];
    const bool is_last = left <= (1 + 1e-9) * length;
    cycle_days_ += burn().burn(is_last ? left : length);
    has_ended_ = is_last || burn().is_spent();
    record();
  }

  void keep_present() {
    burnups_ = burn().burnups();
    last_.emplace(with_report(burn().results(), burn().iteration().report()));
  }

  void record() {
    keep_present();
    const results::Results& results = burn().results();
    const Rods& rods = burn().rods();
    const std::vector<double> assemblies = rods.assembly_means(burnups_.meshes);
    const double boron = std::max(burn().boron(), 0.0);
    const auto as_number = [](auto value) { return std::vector{static_cast<double>(value)}; };
    history_.push({{"cycle", as_number(cycle_ + 1)},
                   {"step", as_number(step_)},
                   {"days", {earlier_days_ + cycle_days_}},
                   {"cycle_days", {cycle_days_}},
                   {"cycle_burnup", {per_day_ * cycle_days_}},
                   {"burnup", {rods.mean(burnups_.meshes)}},
                   {"boron_ppm", {boron}},
                   {"k", {results.k}},
                   {"f_q", {results.powers.peaking.total}},
                   {"f_delta_h", {results.powers.peaking.pin_column}},
                   {"axial_offset", {axial_offset(results.powers.levels)}},
                   {"highest_assembly_burnup", {std::ranges::max(assemblies)}},
                   {"highest_pin_burnup", {std::ranges::max(burnups_.pins)}},
                   {"ends_cycle", as_number(has_ended_)},
                   {"converged", as_number(results.converged)},
                   {"misses_target", as_number(results.misses_target)},
                   {"mesh_power", results.powers.meshes},
                   {"mesh_burnup", burnups_.meshes},
                   {"assembly_burnup", assemblies}});
    keeper_.save([this] {
      storage::Tree tree{.groups = {{"steps", history_.tree()}}};
      tree.put("pin_burnup", burnups_.pins);
      return tree;
    });
    run_.reporter.say(fmt::format("Cycle {}, step {}: {:.1f} days, {:.1f} ppm", cycle_ + 1, step_,
                                  cycle_days_, boron));
  }

  const Plan& plan_;
  results::Solver& solver_;
  const CycleRun& run_;
  results::StepKeeper keeper_;
  results::StepHistory history_ = empty_cycle_history();
  model::Problem problem_;  ///< of the present cycle
  double kilograms_per_cm_;
  std::optional<CriticalBurn> burn_;
  std::optional<results::Results> last_;  ///< these two are of the last whole step
  Burnups burnups_;
  std::size_t cycle_ = 0;
  std::size_t step_ = 0;
  double per_day_ = 0;  ///< MWd/kg
  double earlier_days_ = 0;
  double cycle_days_ = 0;
  bool has_ended_ = false;
};

}  // namespace

Burnt burn_cycles(const Plan& plan, results::Solver& solver, const CycleRun& run) {
  return Cycles(plan, solver, run).run();
}

}  // namespace cometune::cycle
