#include "cometune/tuning/search/space.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "cometune/base/error.hpp"

namespace cometune::tuning {
namespace {

using kernels::Knob;
using kernels::Settings;

std::vector<std::int64_t> pinned_values(const Knob& knob, const std::vector<std::string>& words) {
  std::vector<std::int64_t> values;
  for (const std::string& word : words) {
    for (const std::int64_t value :
         word == "all" ? knob.values : std::vector{profiles::read_setting(knob, word)}) {
      if (std::ranges::count(values, value) == 0) {
        values.push_back(value);
      }
    }
  }
  return values;
}

/// The default first, moved inside the pins if need be, and then the whole grid.
std::vector<Settings> list_settings(const std::vector<Knob>& knobs, Settings guess,
                                    const Scope& scope) {
  std::vector<Settings> grid(1);
  for (const Knob& knob : knobs) {
    std::vector<std::int64_t> values{guess.at(knob.name)};
    if (const auto pin = scope.pins.find(knob.name); pin != scope.pins.end()) {
      values = pinned_values(knob, pin->second);
      if (!values.empty() && std::ranges::count(values, guess.at(knob.name)) == 0) {
        guess[knob.name] = values.front();
      }
    } else if (scope.walk_knobs && knob.name != "memory" && !knob.values.empty()) {
      values = knob.values;
    }
    std::vector<Settings> longer;
    for (const Settings& settings : grid) {
      for (const std::int64_t value : values) {
        longer.push_back(settings);
        longer.back()[knob.name] = value;
      }
    }
    grid = std::move(longer);
  }
  std::erase(grid, guess);
  grid.insert(grid.begin(), guess);
  return grid;
}

}  // namespace

Point point_of(const kernels::Task& task, const kernels::Candidate& candidate) {
  return {.configuration = profiles::configuration_of(task, candidate),
          .predicted_seconds = candidate.variant->predicted_seconds(task, candidate.settings),
          .baseline = candidate.variant->info().baseline};
}

Pins read_pins(const std::vector<std::string>& words) {
  Pins pins;
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == word.size()) {
      throw InputError(
          fmt::format("'{}' is not a knob and its values, as in threads=128,256", word));
    }
    std::istringstream values(word.substr(equals + 1));
    for (std::string value; std::getline(values, value, ',');) {
      pins[word.substr(0, equals)].push_back(value);
    }
  }
  return pins;
}

std::vector<const kernels::Kernel*> select_variants(std::vector<const kernels::Kernel*> variants,
                                                    const std::vector<std::string>& names) {
  std::vector<std::string> known;
  known.reserve(variants.size());
  for (const kernels::Kernel* variant : variants) {
    known.push_back(variant->info().name);
  }
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0) {
      throw InputError(fmt::format(
          "there is no kernel '{}' for the {}; it has {}", name,
          variants.empty() || variants[0]->info().device == DeviceKind::cpu ? "CPU" : "GPU",
          fmt::join(known, ", ")));
    }
  }
  std::erase_if(variants, [&](const kernels::Kernel* variant) {
    return !names.empty() && std::ranges::count(names, variant->info().name) == 0;
  });
  return variants;
}

Space make_space(const kernels::Task& task, const Scope& scope, std::vector<Omission>* omissions) {
  Space space;
  std::set<std::string> knob_names;
  for (const kernels::Kernel* variant : scope.variants) {
    const kernels::VariantInfo info = variant->info();
    if (std::string reason = scope.are_named ? "" : variant->why_left_out(task); !reason.empty()) {
      if (omissions != nullptr) {
        omissions->push_back({info.name, std::move(reason)});
      }
      continue;
    }
    const std::vector<Knob> knobs = variant->knobs(task);
    for (const Knob& knob : knobs) {
      knob_names.insert(knob.name);
    }
    const std::vector<Settings> grid = list_settings(knobs, variant->default_settings(task), scope);
    std::vector<std::string> objections;
    for (const Settings& settings : grid) {
      if (std::string objection = variant->objection(task, settings); !objection.empty()) {
        objections.push_back(std::move(objection));
        continue;
      }
      space.push_back({profiles::configuration_of(info, knobs, settings),
                       variant->predicted_seconds(task, settings), &settings == grid.data(),
                       info.baseline});
    }
    if (omissions != nullptr && !objections.empty()) {
      const std::string share =
          objections.size() == grid.size()
              ? ""
              : fmt::format("it declines {} of {} settings; the first: ", objections.size(),
                            grid.size());
      omissions->push_back({info.name, share + objections.front()});
    }
  }
  for (const auto& [name, values] : scope.pins) {
    if (!knob_names.contains(name)) {
      throw InputError(fmt::format("no chosen kernel has a knob '{}'; the knobs are: {}", name,
                                   fmt::join(knob_names, ", ")));
    }
  }
  return space;
}

Space require_space(const kernels::Task& task, const Scope& scope,
                    std::vector<Omission>* omissions) {
  std::vector<Omission> found;
  Space space = make_space(task, scope, &found);
  if (space.empty()) {
    std::string objections;
    for (const auto& [kernel, reason] : found) {
      objections += fmt::format("{}{}: {}", objections.empty() ? "" : "; ", kernel, reason);
    }
    throw InputError(fmt::format("no chosen kernel can run {} in {} ({})", task.work().name,
                                 name_of(task.accuracy()), objections));
  }
  if (omissions != nullptr) {
    *omissions = std::move(found);
  }
  return space;
}

}  // namespace cometune::tuning
