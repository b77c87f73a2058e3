#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cometune/solver/model/geometry.hpp"
#include "cometune/solver/model/geometry/cell_search.hpp"
#include "cometune/solver/model/geometry/polygon.hpp"
#include "cometune/solver/model/geometry/region.hpp"
#include "cometune/solver/model/geometry/universes.hpp"

namespace cometune::model {

/// Where a universe lies in its mesh.
struct Frame {
  Point origin;
  double degrees = 0;  ///< counter-clockwise, in [0, 360)
  Point east = {1, 0};
  double z = 0;  ///< of its origin

  Point direction(Point local) const;
  Point position(Point local) const { return origin + direction(local); }
  /// This frame, shifted in its own coordinates and then turned.
  Frame moved(Point shift, double turn, double lift = 0) const;
};

/// A region that is given in a frame, in the coordinates of the mesh.
Expression moved_into(const Frame& frame, Expression region);

/// The edges of a square or hexagon around a frame's origin, in the order of its faces.
Curves outline(const MeshShape& shape, const Frame& frame);
Box bounds(const Curves& curves);

/// A whole mesh. It refers to `work_left`.
Region region_of(const MeshShape& shape, Heights heights, std::int64_t& work_left);

/// Expands the universes of one mesh into a Geometry. It leaves out whatever is hidden or lies
/// outside the mesh, and refuses holes and overlaps.
class Layout {
 public:
  /// `whole` is the mesh, and `z` the height in it of the content's origin. A pin that reaches out
  /// of `within_walls` is cut, as by the mesh's edge.
  Layout(const Content& content, const MeshShape& shape, const Region& whole, double z,
         Expression within_walls = {});

  Geometry geometry;
  std::vector<const NamedMaterial*> materials;  ///< as they are met
  std::vector<Point> pins;                      ///< north to south, then west to east
  std::vector<PinPiece> pieces;                 ///< by pin
  Curves edges;                                 ///< every upright surface between two regions
  std::vector<Surface> varying_surfaces;        ///< and all the others
  bool has_quadrics = false;                    ///< whose `edges` are only polygons near them

 private:
  /// Fuel that is put directly into regions with one centre makes one pin.
  using PinsByCentre = std::map<std::pair<double, double>, int>;

  /// The fuel of a region, as a part of a pin.
  struct Fuel {
    Point centre;
    Polygon outline;  ///< of the whole pin; empty if it has only that of the lattice cell or mesh
    Heights heights;
    bool is_whole = false;         ///< whatever its outline, nothing cuts it
    std::optional<PinPiece> zone;  ///< if it is part of a zone, which needs no outline
  };

  /// A lattice cell or the mesh: what cuts off all that is placed in it.
  struct Window {
    Point centre;
    Polygon outline;
  };

  Fill place(const Content& content, const Frame& frame, const Region& region);
  Fill place_pin(const Universe& universe, const Frame& frame, const Region& region);
  Fill place_lattice(const Universe& universe, const Frame& frame, const Region& region);
  Fill place_cells(const Universe& universe, const CellUniverse& parts, const Frame& frame,
                   const Region& region);
  Fill place_in_cell(const Content& content, const Frame& frame, const Region& region,
                     const Fuel& fuel, PinsByCentre& shared);

  /// Fills what a universe's cells leave of its region. They leave at least the point `gap`.
  Fill place_outer(const Universe& universe, const std::optional<Content>& outer,
                   const Frame& frame, const Region& rest, Triple gap, PinsByCentre& shared);

  /// Concentric materials by their outer radii; the last radius is ignored.
  using Rings = std::vector<std::pair<double, const NamedMaterial*>>;
  Fill add_rings(const Rings& rings, const Fuel& fuel, PinsByCentre& shared);
  int material_index(const NamedMaterial* material);

  bool is_too_wide_for_a_pin(double radius) const;
  /// The axes of those of a universe's cylinders and spheres of fuel that are too wide for pins.
  std::vector<Point> axes_of_zones(const CellUniverse& parts, const Frame& frame,
                                   const Region& region) const;
  Fuel fuel_in(const PlacedCell& cell, const Content& content, const std::vector<Point>& zone_axes,
               const Region& region) const;
  /// The box of a plane region in its enclosures, before the mesh's edge cut it down to `cut`.
  Box uncut_box(const Expression& flat, const Box& cut, const Region& region) const;
  PinPiece zone_in(const PlacedCell& cell, const Region& region) const;
  double share_in_mesh(const Fuel& fuel) const;
  int add_pin(const Fuel& fuel, PinsByCentre& shared);
  void sort_pins();

  /// Says where a point is, for a message.
  std::string describe(Triple place, const Frame& frame, const Universe& universe) const;

  std::string name_;
  MeshShape shape_;
  Expression within_walls_;
  std::vector<Window> windows_;                  ///< around what is being placed, the mesh first
  std::vector<const PlacedCell*> enclosures_;    ///< the CSG cells around what is being placed
  std::map<std::string, int> material_indices_;  ///< by digest
  std::map<std::vector<std::pair<double, int>>, int> ring_runs_;
};

}  // namespace cometune::model
