#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cometune/solver/model/problem.hpp"
#include "cometune/solver/model/universes.hpp"

namespace cometune::model {

/// Collects the distinct meshes of a core.
class MeshTypes {
 public:
  /// The number of the type that a fill makes in a shape. `entry` locates any message.
  int find_or_add(const Content& content, const MeshShape& shape, const Entry& entry);

  /// Moves the types, and the warnings about their materials, into a problem.
  void finish(Problem& problem);

 private:
  int add(MeshType type, const Entry& entry);

  std::vector<MeshType> types_;
  std::vector<std::string> warnings_;
  std::map<std::string, int> by_digest_;
  /// By fill: a type with its cross-section, and that cross-section's digest.
  std::map<std::string, std::pair<int, std::string>> sections_;
  std::int64_t bytes_ = 0;
};

}  // namespace cometune::model
