#include "cometune/kernels/registry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cometune/kernels/cpu/variants.hpp"
#include "cometune/kernels/cuda/backend.hpp"
#include "cometune/kernels/error.hpp"

namespace cometune::kernels {
namespace {

const Knob* find_knob(const std::vector<Knob>& knobs, const std::string& name) {
  const auto found =
      std::find_if(knobs.begin(), knobs.end(), [&](const Knob& knob) { return knob.name == name; });
  return found == knobs.end() ? nullptr : &*found;
}

void check_knobs(const Request& request, const Candidate& candidate) {
  const std::string variant = candidate.variant->info().name;
  const std::vector<Knob> knobs = candidate.variant->knobs(request);
  std::string names;
  for (const Knob& knob : knobs) {
    names += (names.empty() ? "" : ", ") + knob.name;
  }
  for (const auto& [name, value] : candidate.settings) {
    if (find_knob(knobs, name) == nullptr) {
      throw InputError(fmt::format("{} has no knob '{}'; its knobs are {}", variant, name, names));
    }
  }
  for (const Knob& knob : knobs) {
    if (!candidate.settings.contains(knob.name)) {
      throw InputError(fmt::format("{} needs a value for its knob '{}'", variant, knob.name));
    }
  }
}

}  // namespace

std::vector<const Variant*> variants_for(DeviceKind kind) {
  return kind == DeviceKind::cpu ? cpu::variants() : cuda::variants();
}

const Variant* find_variant(std::string_view name) {
  for (const DeviceKind kind : {DeviceKind::cpu, DeviceKind::cuda}) {
    for (const Variant* variant : variants_for(kind)) {
      if (variant->info().name == name) {
        return variant;
      }
    }
  }
  return nullptr;
}

Candidate default_candidate(const Request& request) {
  Candidate best;
  double best_seconds = 0;
  std::string objections;
  for (const Variant* variant : variants_for(request.device().info().kind)) {
    if (!may_run_unverified(variant->info().baseline, request.accuracy())) {
      continue;
    }
    Settings settings = variant->default_settings(request);
    const std::string objection = variant->objection(request, settings);
    if (!objection.empty()) {
      objections += fmt::format("\n  {}: {}", variant->info().name, objection);
      continue;
    }
    const double seconds = variant->predicted_seconds(request, settings);
    if (best.variant == nullptr || seconds < best_seconds) {
      best = {variant, std::move(settings)};
      best_seconds = seconds;
    }
  }
  if (best.variant == nullptr) {
    throw Failure(fmt::format("no kernel can run this workload on {}{}",
                              request.device().info().name, objections));
  }
  return best;
}

std::unique_ptr<Plan> make_plan(const Request& request, const Candidate& candidate) {
  COMETUNE_ASSERT(candidate.variant != nullptr);
  const VariantInfo info = candidate.variant->info();
  if (info.device != request.device().info().kind) {
    throw InputError(fmt::format("{} runs only on the device '{}'", info.name,
                                 info.device == DeviceKind::cpu ? "cpu" : "cuda"));
  }
  check_knobs(request, candidate);
  const std::string objection = candidate.variant->objection(request, candidate.settings);
  if (!objection.empty()) {
    throw InputError(fmt::format("{} cannot run: {}", describe(request, candidate), objection));
  }
  return candidate.variant->make_plan(request, candidate.settings);
}

std::string describe(const Request& request, const Candidate& candidate) {
  const std::vector<Knob> knobs = candidate.variant->knobs(request);
  std::string list;
  for (const auto& [name, value] : candidate.settings) {
    const Knob* knob = find_knob(knobs, name);
    const bool labelled = knob != nullptr && value >= 0 && value < knob->labels.size();
    list += fmt::format("{}{}={}", list.empty() ? "" : ", ", name,
                        labelled ? knob->labels[value] : std::to_string(value));
  }
  const std::string name = candidate.variant->info().name;
  return list.empty() ? name : fmt::format("{} ({})", name, list);
}

}  // namespace cometune::kernels
