#include "cometune/kernels/family/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cometune/base/error.hpp"

namespace cometune::kernels {

void Registry::add(const Family& family, const Kernel& variant) {
  if (const std::string name = variant.info().name; find(family.name(), name) != nullptr) {
    throw InputError(fmt::format("the family {} has a kernel '{}' already", family.name(), name));
  }
  entries_.try_emplace(family.name(), Entry{&family}).first->second.variants.push_back(&variant);
}

void Registry::add(const Family& family, std::shared_ptr<const Kernel> variant) {
  add(family, *variant);
  owned_.push_back(std::move(variant));
}

void Registry::remove(const Family& family, const Kernel& variant) {
  std::erase(entries_.at(family.name()).variants, &variant);
  std::erase_if(owned_, [address = &variant](const auto& kept) { return kept.get() == address; });
}

const Family& Registry::family(const std::string& name) const {
  std::vector<std::string> names;
  for (const auto& [known, entry] : entries_) {
    if (known == name) {
      return *entry.family;
    }
    names.push_back(known);
  }
  throw InputError(
      fmt::format("'{}' is not a family of kernels; use {}", name, fmt::join(names, " or ")));
}

std::vector<const Kernel*> Registry::variants(const Family& family, DeviceKind kind) const {
  const auto entry = entries_.find(family.name());
  auto found = entry == entries_.end() ? std::vector<const Kernel*>() : entry->second.variants;
  std::erase_if(found, [&](const Kernel* variant) { return variant->info().device != kind; });
  return found;
}

const Kernel* Registry::find(const std::string& family, std::string_view name) const {
  if (const auto entry = entries_.find(family); entry != entries_.end()) {
    for (const Kernel* variant : entry->second.variants) {
      if (variant->info().name == name) {
        return variant;
      }
    }
  }
  return nullptr;
}

std::vector<std::string> Registry::files() const {
  std::vector<std::string> files;
  for (const auto& variant : owned_) {
    if (std::string file = variant->info().file; !file.empty()) {
      files.push_back(std::move(file));
    }
  }
  return files;
}

Candidate default_candidate(const Task& task, const Registry& registry) {
  Candidate best;
  double best_seconds = 0;
  std::string objections;
  for (const Kernel* variant : registry.variants(task)) {
    if (!variant->why_left_out(task).empty() || !variant->is_trusted(task)) {
      continue;
    }
    Settings settings = variant->default_settings(task);
    const std::string objection = variant->objection(task, settings);
    if (!objection.empty()) {
      objections += fmt::format("\n  {}: {}", variant->info().name, objection);
      continue;
    }
    const double seconds = variant->predicted_seconds(task, settings);
    if (best.variant == nullptr || seconds < best_seconds) {
      best = {variant, std::move(settings)};
      best_seconds = seconds;
    }
  }
  if (best.variant == nullptr) {
    throw Failure(fmt::format("no kernel can run this workload on {}{}", task.device().info().name,
                              objections));
  }
  return best;
}

}  // namespace cometune::kernels
