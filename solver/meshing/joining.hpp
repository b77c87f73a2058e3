#pragma once

#include <vector>

#include "cometune/solver/model/problem.hpp"
#include "cometune/solver/results/rates.hpp"

namespace cometune::meshing {

/// Makes one mesh of several thin ones that lie on each other, since each face that a neutron
/// crosses adds to the error and the noise. What happens in that mesh is given back to its layers.
class Joining {
 public:
  /// The problem must outlive this.
  explicit Joining(const model::Problem& thin);

  const model::Problem& joined_problem() const { return joined_; }
  bool changes_anything() const { return joined_.meshes.size() < thin_.meshes.size(); }

  results::Rates split(const results::Rates& joined) const;
  results::PowerNoise split(const results::PowerNoise& noise, const results::Rates& joined) const;
  /// Of values that go as `Rates::fissions`.
  std::vector<double> split_slices(const std::vector<double>& values) const;

 private:
  /// Where a thin mesh is in the joined problem, and in its arrays.
  struct Place {
    int mesh = 0;
    int layer = 0;  ///< within that mesh
    bool is_joined = false;
    std::size_t first_pin = 0;
    std::size_t first_slice = 0;
    std::size_t among_layers = 0;  ///< of all meshes that join some
  };

  void join_meshes();
  void link_meshes();
  void find_offsets();

  const model::MeshType& type_of(std::size_t mesh) const;
  /// Of values that go by the pins of the joined problem, `width` for each.
  std::vector<double> split_pins(const std::vector<double>& values, std::size_t width) const;
  /// What a thin mesh that was joined sends through one of its faces, by group.
  const double* outflow(const results::Rates& joined, int mesh, int face) const;
  void append_layer(const results::Rates& joined, int mesh, results::Rates& rates) const;
  /// Adds what the thin meshes send to each other, or back to themselves, to the incoming currents.
  void pass_between_layers(const results::Rates& joined, results::Rates& rates) const;

  const model::Problem& thin_;
  model::Problem joined_;
  std::vector<Place> places_;  ///< by thin mesh
};

}  // namespace cometune::meshing
