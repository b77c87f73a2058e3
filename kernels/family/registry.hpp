#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cometune/kernels/family/family.hpp"

namespace cometune::kernels {

/// The families that a program knows, each with its variants. Copies share them.
class Registry {
 public:
  /// Both must outlive the registry. Throws InputError if the family has a variant of that name.
  void add(const Family& family, const Kernel& variant);

  /// The same for a variant that the registry keeps alive.
  void add(const Family& family, std::shared_ptr<const Kernel> variant);

  /// Copies of the registry keep it.
  void remove(const Family& family, const Kernel& variant);

  /// Throws InputError, naming those that there are.
  const Family& family(const std::string& name) const;

  /// In the order in which they were added.
  std::vector<const Kernel*> variants(const Family& family, DeviceKind kind) const;
  std::vector<const Kernel*> variants(const Task& task) const {
    return variants(task.family(), task.device().info().kind);
  }

  /// Null if there is no such family or variant.
  const Kernel* find(const std::string& family, std::string_view name) const;

  /// Those of its users' kernels, which another process must load to have the same registry.
  std::vector<std::string> files() const;

 private:
  struct Entry {
    const Family* family = nullptr;
    std::vector<const Kernel*> variants;
  };

  std::map<std::string, Entry> entries_;
  std::vector<std::shared_ptr<const Kernel>> owned_;
};

/// All that this build has. Copy it to add your own.
const Registry& default_registry();

/// Of the variants that are trusted, the one that the cost model expects to be fastest, at
/// its default settings.
Candidate default_candidate(const Task& task, const Registry& registry = default_registry());

}  // namespace cometune::kernels
