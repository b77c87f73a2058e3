#pragma once

#include <string_view>
#include <vector>

#include "cometune/solver/model/reader/read_core.hpp"

namespace cometune::model {

inline constexpr std::string_view outside_format = "cometune-library";
inline constexpr int outside_format_version = 1;

/// The meshes of a library that another code made. See docs/formats/responses.md.
class OutsideMeshes : public MeshSource {
 public:
  /// Reads the labels of the library that a problem's `responses` names, but not its numbers.
  explicit OutsideMeshes(const Entry& responses);

  void check(const Entry& name) override;
  int type_of(const Filling& filling, const MeshShape& shape) override;

  /// Also sets the groups and orders, and refuses neighbours whose faces disagree.
  void finish(Problem& problem) override;

 private:
  const Entry& entry_;
  Orders orders_;
  std::vector<MeshType> offered_;
  std::vector<MeshType> used_;
};

}  // namespace cometune::model
