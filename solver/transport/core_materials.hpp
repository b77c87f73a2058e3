#pragma once

#include <span>
#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::transport {

/// By the materials of a whole core. A pointer is null where the data are not known.
struct KineticsView {
  const double* delayed = nullptr;         ///< [material][from][to], as Material::delayed
  const double* inverse_speeds = nullptr;  ///< [material][group]
  bool speeds_vary = false;                ///< from one material to another
};

/// The materials of all of a core's mesh types, each of them once. The types must outlive it.
class CoreMaterials {
 public:
  explicit CoreMaterials(std::span<const model::MeshType> types);

  const std::vector<const model::Material*>& all() const { return all_; }
  /// By the type's own materials.
  const std::vector<int>& numbers(std::size_t type) const { return numbers_[type]; }

  /// Whether all fuel has delayed neutrons.
  bool has_delayed() const { return has_delayed_; }
  /// Whether any material has speeds. Those that lack them take the first one's.
  bool has_speeds() const { return !inverse_speeds_.empty(); }
  bool has_kinetics() const { return has_delayed() || has_speeds(); }

  /// `upload(const std::vector<T>&)` returns a `const T*` to a copy.
  template <class Upload>
  KineticsView view(Upload&& upload) const {
    return {has_delayed_ ? upload(delayed_shares()) : nullptr,
            has_speeds() ? upload(inverse_speeds_) : nullptr, speeds_vary_};
  }

 private:
  void list_speeds();
  std::vector<double> delayed_shares() const;

  std::vector<const model::Material*> all_;
  std::vector<std::vector<int>> numbers_;
  std::vector<double> inverse_speeds_;
  bool has_delayed_ = false;
  bool speeds_vary_ = false;
};

}  // namespace cometune::transport
