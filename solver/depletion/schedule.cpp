#include "cometune/solver/depletion/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace cometune::depletion {
namespace {

using model::Entry;

constexpr std::size_t most_steps = 1000;
/// In MWd/kg. To split every atom gives about 940.
constexpr double most_burnup = 750;

class StepReader {
 public:
  explicit StepReader(double kilograms) : kilograms_(kilograms) {}

  std::optional<double> watts_in(const Entry& owner) const {
    const Entry* power = owner.find("power");
    const Entry* specific = owner.find("specific_power");
    if (power != nullptr && specific != nullptr) {
      specific->fail("'power' and 'specific_power' both set the power; give one of them");
    }
    if (specific != nullptr) {
      return specific->number(0, 1e5) * 1000 * kilograms_;
    }
    return power != nullptr ? std::optional(power->number(0, 1e12)) : std::nullopt;
  }

  void add(const Entry& item, std::optional<double> usual_watts) {
    item.allow(
        {"days", "burnup", "until_days", "until_burnup", "count", "power", "specific_power"});
    const std::optional<double> own = watts_in(item);
    const std::optional<double> watts = own ? own : usual_watts;
    if (!watts) {
      item.fail("this step needs a 'power' in W per cm of height, or a 'specific_power' in W/g");
    }
    const model::Names keys{"days", "burnup", "until_days", "until_burnup"};
    const auto is_given = [&](const std::string& key) { return item.find(key) != nullptr; };
    if (std::ranges::count_if(keys, is_given) != 1) {
      item.fail("a step needs just one of 'days', 'burnup', 'until_days' and 'until_burnup'");
    }
    const std::string& key = *std::ranges::find_if(keys, is_given);
    const std::int64_t count = is_given("count") ? item.at("count").integer(1, most_steps) : 1;
    for (const Entry& value : item.at(key).one_or_more()) {
      const double days = days_of(value, key, *watts, count);
      for (std::int64_t copy = 0; copy < count && days > 0; ++copy) {
        append({days, *watts}, value);
      }
    }
  }

  std::vector<Step> steps;

 private:
  double burnup_per_day(double watts) const { return 1e-6 * watts / kilograms_; }

  /// Of each of `count` steps. A list of ends may begin where the last one stopped.
  double days_of(const Entry& value, const std::string& key, double watts,
                 std::int64_t count) const {
    const bool is_burnup = key.ends_with("burnup");
    if (is_burnup && watts == 0) {
      value.fail("without power there is no burnup; give this step in 'days'");
    }
    const double per_day = is_burnup ? burnup_per_day(watts) : 1;
    if (!key.starts_with("until")) {
      return value.number(1e-9, 1e12) / per_day;
    }
    const double so_far = is_burnup ? burnup_ : days_;
    const double length = value.number(0, 1e12) - so_far;
    if (length < -1e-9 * so_far) {
      value.fail(fmt::format("the steps before this one already reach {:.6g}", so_far));
    }
    return length > 1e-9 * so_far ? length / per_day / static_cast<double>(count) : 0;
  }

  void append(Step step, const Entry& source) {
    steps.push_back(step);
    days_ += step.days;
    burnup_ += step.days * burnup_per_day(step.watts);
    if (steps.size() > most_steps) {
      source.fail(fmt::format("there may be at most {} steps", most_steps));
    }
    if (burnup_ > most_burnup) {
      source.fail(fmt::format(
          "the burnup reaches {:.3g} MWd/kg, and fuel cannot give more than {}; a burnup is in "
          "MWd/kg, and a power in W per cm of height",
          burnup_, most_burnup));
    }
  }

  double kilograms_;
  double days_ = 0;
  double burnup_ = 0;
};

}  // namespace

std::vector<Step> read_steps(const Entry& depletion, double kilograms) {
  depletion.allow({"power", "specific_power", "steps", "chain", "capture_energy"});
  StepReader reader(kilograms);
  for (const Entry& item : depletion.at("steps").one_or_more()) {
    reader.add(item, reader.watts_in(depletion));
  }
  if (reader.steps.empty()) {
    depletion.at("steps").fail("there are no steps; give one, such as {days: 30, count: 10}");
  }
  return reader.steps;
}

}  // namespace cometune::depletion
