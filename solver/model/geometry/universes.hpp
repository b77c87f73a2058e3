#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cometune/solver/model/geometry/cells.hpp"
#include "cometune/solver/model/map.hpp"
#include "cometune/solver/model/materials/materials.hpp"

namespace cometune::model {

struct Universe;

/// A material, or a universe that is turned and then shifted.
struct Content {
  const NamedMaterial* material = nullptr;
  const Universe* universe = nullptr;
  double degrees = 0;  ///< counter-clockwise
  Point shift;
  double lift = 0;  ///< the shift along z

  const std::string& name() const;
  bool is_fuel() const { return material != nullptr && material->material.fuel; }
};

struct PinUniverse {
  std::vector<double> radii;
  std::vector<Content> fills;  ///< one more than the radii
};

struct LatticeUniverse {
  Map map;
  std::vector<Content> legend;
  double degrees = 0;
  std::optional<Content> outer;
};

struct Cell {
  Expression region;
  Content fill;
  int line = 0;
};

struct CellUniverse {
  std::vector<Cell> cells;  ///< in an order set by their regions
  std::optional<Content> outer;
};

/// A universe as the file describes it, before it is placed in any mesh.
struct Universe {
  std::string name;
  Entry entry;
  std::variant<PinUniverse, LatticeUniverse, CellUniverse> parts;
  int depth = 0;             ///< levels of universes, itself included; 0 while it is being read
  std::int64_t regions = 0;  ///< cells, rings and terms, with everything inside expanded
  bool varies_along_z = false;
};

/// All that a legend or a fill can name.
class Universes {
 public:
  /// `table` may be null.
  Universes(const Entry* table, Materials& materials);

  /// Reads NAME, or {fill: NAME, rotate: DEGREES, translate: [X, Y, Z]}.
  Content content(const Entry& entry);

 private:
  Content named(const Entry& name);
  Content placed(const Entry& owner);
  std::optional<Content> outer(const Entry& owner);
  const Universe& resolve(Universe& universe, const Entry& user);
  PinUniverse read_pin(const Entry& entry);
  LatticeUniverse read_lattice(const Entry& entry);
  CellUniverse read_cells(const Entry& entry);
  /// Counts one use of a content in the universe being read.
  void include(const Content& content);

  Materials& materials_;
  std::map<std::string, Universe> universes_;
  std::int64_t terms_ = 0;  ///< in all the regions so far
  struct Reading {
    Universe* universe;
    int depth_inside = 0;
  };
  std::vector<Reading> reading_;  ///< the outermost first
};

/// Reads the `rotate` of a mapping; 0 without one.
double read_degrees(const Entry& owner);

}  // namespace cometune::model
