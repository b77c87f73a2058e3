#pragma once

#include <tuple>
#include <vector>

namespace cometune::model {

/// Runs of neighbouring energy groups that the faces between meshes do not tell apart. A neutron
/// that enters a mesh in a face group is given one of its groups at random, by their shares.
struct FaceGroups {
  std::vector<int> starts;     ///< the first group of each, and then the number of groups
  std::vector<double> shares;  ///< by group; those of one face group sum to 1

  /// As equal in length as can be, with equal shares.
  static FaceGroups even(int groups, int count);

  int count() const { return static_cast<int>(starts.size()) - 1; }
  bool joins_any() const { return !starts.empty() && count() < starts.back(); }

  /// Sums values that go by group over each face group.
  std::vector<double> joined(const std::vector<double>& by_group) const;

  /// Turns values that go as [anything][face group] into [anything][group]. Amounts are divided by
  /// the shares, and what holds for each neutron is repeated.
  std::vector<double> divided(const std::vector<double>& amounts) const;
  std::vector<double> repeated(const std::vector<double>& values) const;

  static auto fields(auto& self) { return std::tie(self.starts, self.shares); }
};

}  // namespace cometune::model
