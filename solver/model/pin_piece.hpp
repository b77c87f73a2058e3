#pragma once

#include <cmath>
#include <vector>

namespace cometune::model {

/// What one mesh holds of a fuel pin. Heights are from the mesh's centre, and may lie beyond it.
struct PinPiece {
  /// Heights over which the fuel has one cross-section.
  struct Stretch {
    double bottom = -HUGE_VAL;
    double top = HUGE_VAL;
    double share = 1;  ///< of the whole pin's cross-section, or of the mesh's for a zone
  };

  /// The fuel between two heights.
  struct Amount {
    double bottom = 0;
    double top = 0;
    double length = 0;        ///< less than top − bottom where it has gaps
    double whole_length = 0;  ///< of a whole pin with as much fuel

    double middle() const { return (bottom + top) / 2; }
    double share() const { return length > 0 ? whole_length / length : 0; }
  };

  std::vector<Stretch> stretches = {Stretch{}};  ///< from the bottom up
  /// A zone is a region of fuel too wide to be a pin. Its piece in each mesh stands alone.
  bool is_zone = false;

  /// Whether other meshes, or the core's mirror image, hold the rest of the pin.
  bool is_cut() const;
  Amount between(double bottom, double top) const;

  /// Takes in the fuel of another region. A pin's rings lie in one outline, but zones add up.
  void join(const PinPiece& other);
};

}  // namespace cometune::model
