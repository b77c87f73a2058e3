#pragma once

#include <vector>

#include "cometune/solver/meshing/parts.hpp"
#include "cometune/solver/results/rates.hpp"

namespace cometune::meshing {

/// Makes each mesh into its parts, and gives what happens in them back to the whole.
class Cutting {
 public:
  /// The problem must outlive this.
  Cutting(const model::Problem& whole, Parts parts);

  const model::Problem& cut_problem() const { return cut_; }
  bool changes_anything() const { return cut_.meshes.size() > whole_.meshes.size(); }

  results::Rates joined(const results::Rates& cut) const;
  results::PowerNoise joined(const results::PowerNoise& noise, const results::Rates& cut) const;
  /// Of values that go as the cut problem's `fissions`, and are relative to them.
  std::vector<double> joined_errors(const std::vector<double>& errors,
                                    const std::vector<double>& fissions) const;
  /// Of values that go as its `fissions`.
  std::vector<double> summed_slices(const std::vector<double>& values) const;
  std::vector<double> joined_importance(const std::vector<double>& importance,
                                        const results::Rates& cut) const;

 private:
  /// Where a cut mesh lies in its whole one.
  struct Origin {
    int mesh = 0;
    int level = 0;
    int cell = 0;  ///< in the core's frame
  };

  /// Where a whole mesh's parts are among the cut meshes, which go by layer too.
  struct Run {
    int first = 0;
    int stride = 0;  ///< from one level to the next
  };

  void place_parts();
  void link_parts();
  const Part& part_of(const Origin& origin) const;
  int levels_of(int whole_mesh) const { return parts_.levels(whole_.meshes[whole_mesh].type); }
  bool is_outer_face(const Origin& origin, int face) const;

  /// These take values by cut mesh, by its pins and by its faces. The last leaves
  /// out the faces between parts.
  std::vector<double> summed(const std::vector<double>& values) const;
  std::vector<double> summed_pins(const std::vector<double>& values, std::size_t width = 1) const;
  std::vector<double> summed_outside(const std::vector<double>& values) const;

  const model::Problem& whole_;
  Parts parts_;
  model::Problem cut_;
  std::vector<Run> runs_;        ///< by whole mesh
  std::vector<Origin> origins_;  ///< by cut mesh
};

}  // namespace cometune::meshing
