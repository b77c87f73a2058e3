#pragma once

#include <vector>

#include "cometune/solver/model/problem.hpp"
#include "cometune/solver/results/rates.hpp"

namespace cometune::target {

/// Makes each tall mesh into its `parts`, and gives what happens in them back to the whole.
class Cutting {
 public:
  /// The problem must outlive this.
  explicit Cutting(const model::Problem& whole);

  /// Its types are the whole problem's, in the same order.
  const model::Problem& cut_problem() const { return cut_; }
  bool changes_anything() const { return cut_count_ > whole_.meshes.size(); }

  results::Rates joined(const results::Rates& cut) const;
  results::PowerNoise joined(const results::PowerNoise& noise, const results::Rates& cut) const;
  /// Of values that go as `Rates::fissions`.
  std::vector<double> joined_slices(const std::vector<double>& values) const;
  std::vector<double> joined_importance(const std::vector<double>& importance,
                                        const results::Rates& cut) const;

 private:
  /// Where a mesh's parts are among the cut problem's meshes, which go by layer too.
  struct Parts {
    int first = 0;
    int stride = 0;
    int count = 0;

    int operator[](int part) const { return first + part * stride; }
  };

  model::Problem cut_up() const;
  const model::MeshType& type_of(std::size_t mesh) const;

  /// For an array with size(type) values in each part: use(whole mesh, part, the part's values).
  template <class Size, class Use>
  void for_each_part(const std::vector<double>& values, Size size, Use use) const;
  template <class Size>
  std::vector<double> summed(const std::vector<double>& values, Size size) const;
  /// Of values by face. Those of the faces between parts are left out.
  std::vector<double> summed_outside(const std::vector<double>& values) const;

  const model::Problem& whole_;
  std::vector<Parts> parts_;  ///< by whole mesh
  std::size_t cut_count_ = 0;
  model::Problem cut_;
};

}  // namespace cometune::target
