#include "cometune/tuning/profiles/configuration.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "cometune/base/error.hpp"

namespace cometune::profiles {

KnobValue value_of(const kernels::Knob& knob, std::int64_t setting) {
  if (setting >= 0 && setting < std::ssize(knob.labels)) {
    return knob.labels[setting];
  }
  return setting;
}

std::int64_t read_setting(const kernels::Knob& knob, const std::string& text) {
  if (knob.labels.empty()) {
    std::int64_t number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || stop != text.data() + text.size()) {
      throw InputError(fmt::format("the knob {} takes a whole number, not '{}'", knob.name, text));
    }
    return number;
  }
  const auto label = std::ranges::find(knob.labels, text);
  if (label == knob.labels.end()) {
    throw InputError(fmt::format("the knob {} takes {}, not '{}'", knob.name,
                                 fmt::join(knob.labels, " or "), text));
  }
  return label - knob.labels.begin();
}

Configuration configuration_of(const kernels::VariantInfo& variant,
                               const std::vector<kernels::Knob>& knobs,
                               const kernels::Settings& settings) {
  Configuration configuration{variant.name, variant.version, {}, variant.digest};
  for (const kernels::Knob& knob : knobs) {
    configuration.settings[knob.name] = value_of(knob, settings.at(knob.name));
  }
  return configuration;
}

Configuration configuration_of(const kernels::Task& task, const kernels::Candidate& candidate) {
  return configuration_of(candidate.variant->info(), candidate.variant->knobs(task),
                          candidate.settings);
}

kernels::Candidate candidate_of(const kernels::Task& task, const Configuration& configuration,
                                const std::vector<const kernels::Kernel*>& variants) {
  const std::string& name = configuration.kernel;
  const auto found = std::ranges::find_if(
      variants, [&](const kernels::Kernel* variant) { return variant->info().name == name; });
  if (found == variants.end()) {
    throw InputError(configuration.digest.empty()
                         ? fmt::format("this build has no kernel '{}' for the device", name)
                         : fmt::format("it is for a user's kernel, {}, that is not loaded", name));
  }
  kernels::Candidate candidate{*found};
  if (candidate.variant->info().digest != configuration.digest) {
    throw InputError(fmt::format("it is for other code than {} has now", name));
  }
  if (const int version = candidate.variant->info().version; version != configuration.version) {
    throw InputError(fmt::format("it is for version {} of {}, and this build has version {}",
                                 configuration.version, name, version));
  }
  for (const kernels::Knob& knob : candidate.variant->knobs(task)) {
    const auto value = configuration.settings.find(knob.name);
    if (value == configuration.settings.end()) {
      throw InputError(fmt::format("it has no value for the knob {} of {}", knob.name, name));
    }
    candidate.settings[knob.name] = read_setting(knob, to_text(value->second));
  }
  if (candidate.settings.size() != configuration.settings.size()) {
    throw InputError(fmt::format("it sets a knob that {} does not have", name));
  }
  const std::string objection = candidate.variant->objection(task, candidate.settings);
  if (!objection.empty()) {
    throw InputError(fmt::format("{} cannot run so: {}", name, objection));
  }
  return candidate;
}

std::string to_text(const KnobValue& value) {
  const auto* number = std::get_if<std::int64_t>(&value);
  return number != nullptr ? std::to_string(*number) : std::get<std::string>(value);
}

std::string describe(const Configuration& configuration) {
  std::string list;
  for (const auto& [name, value] : configuration.settings) {
    list += fmt::format("{}{}={}", list.empty() ? "" : ", ", name, to_text(value));
  }
  return list.empty() ? configuration.kernel : fmt::format("{} ({})", configuration.kernel, list);
}

}  // namespace cometune::profiles
