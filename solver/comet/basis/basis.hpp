#pragma once

#include <vector>

#include "cometune/solver/comet/basis/basis_view.hpp"
#include "cometune/solver/comet/basis/quadrature.hpp"
#include "cometune/solver/model/problem.hpp"

namespace cometune::response {

/// The expansion of the partial current on every face of a core: per group, functions of place and
/// heading that are orthonormal under a uniform, cosine-law source. Function 0 is the constant 1,
/// so its moment is the number of neutrons that cross.
///
/// A mesh's moments are numbered [face][group][function]. Functions come in rising total degree.
class Basis {
 public:
  Basis(const model::MeshShape& shape, model::FaceGroups groups, model::Orders orders);
  Basis(const model::MeshShape& shape, int groups, model::Orders orders)
      : Basis(shape, model::FaceGroups::even(groups, groups), orders) {}
  explicit Basis(const model::Problem& problem);

  /// The same basis with only its first functions, those of total degree 0 and 1.
  Basis low_order() const;

  /// Of unit size: only the number of sides and of dimensions matters here.
  const model::MeshShape& shape() const { return shape_; }
  model::Orders orders() const { return orders_; }
  /// The face groups, which are the problem's groups unless it joins some.
  int groups() const { return groups_; }
  const model::FaceGroups& face_groups() const { return face_groups_; }
  int functions() const { return static_cast<int>(moments_.size()); }
  int face_size() const { return groups_ * functions(); }
  int mesh_size() const { return shape_.faces() * face_size(); }
  int index(int face, int group, int function) const {
    return (face * groups_ + group) * functions() + function;
  }

  /// The function's degrees, of place and heading together, in a face's two coordinates. Reversing
  /// a coordinate multiplies the function by −1 to that power.
  Degrees degrees(int function) const;

  /// [function][4]: its degrees in the two coordinates of place, then in those of heading.
  std::vector<std::int32_t> all_degrees() const;

  /// Those whose degree of place is at least `from.space`, or of heading at least `from.angle`.
  std::vector<int> functions_from(model::Orders from) const;

  /// `upload(const std::vector<T>&)` returns a `const T*` to a copy.
  template <class Upload>
  BasisView view(Upload&& upload) const {
    return {places_.view(upload),
            headings_.view(upload),
            functions(),
            upload(moments_),
            {groups_, upload(face_groups_.starts), upload(face_groups_.shares),
             upload(face_group_of_)}};
  }
  BasisView view() const {
    return view([](const auto& items) { return items.data(); });
  }

 private:
  struct Factors {
    int order = 0;
    std::vector<Degrees> degrees;
    std::vector<double> side_norms;
    std::vector<double> end_coefficients;

    template <class Upload>
    FactorsView view(Upload&& upload) const {
      return {order, static_cast<int>(degrees.size()), upload(degrees), upload(side_norms),
              upload(end_coefficients)};
    }
  };

  int total_degree(const Moment& moment) const;

  model::MeshShape shape_;
  int groups_ = 0;
  model::FaceGroups face_groups_;
  std::vector<int> face_group_of_;
  model::Orders orders_;
  Factors places_;
  Factors headings_;
  std::vector<Moment> moments_;
};

}  // namespace cometune::response
