#include "cometune/solver/meshing/block_types.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "cometune/base/digest.hpp"
#include "cometune/solver/meshing/parts.hpp"
#include "cometune/solver/meshing/placing.hpp"
#include "cometune/solver/model/geometry/region.hpp"

namespace cometune::meshing {
namespace {

using model::MeshType;
using model::Motion;

int modulo_four(int turns) {
  return (turns % 4 + 4) % 4;
}

MeshType void_type(int groups) {
  MeshType type{.materials = {model::void_material("", groups)},
                .geometry = {.rings = {{HUGE_VAL, 0}}}};
  type.symmetries = model::every_symmetry(type);
  type.thickest_slice = HUGE_VAL;
  return type;
}

}  // namespace

BlockTypes::BlockTypes(const model::Problem& problem, int across)
    : problem_(problem), across_(across), places_(problem.types.size()) {
  std::vector<int> order(problem.types.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int type) { return problem.types[type].digest; });
  for (const int type : order) {
    places_[type] = static_cast<int>(cell_types_.size());
    cell_types_.push_back(problem.types[type]);
  }
  cell_types_.push_back(void_type(problem.groups));
}

const BlockTypes::Block& BlockTypes::block_of(std::span<const int> meshes) {
  Cells cells;
  for (const int index : meshes) {
    cells.push_back(index < 0
                        ? Cell{static_cast<int>(places_.size())}
                        : Cell{places_[problem_.meshes[index].type], problem_.meshes[index].turns});
  }
  const auto found = blocks_.find(cells);
  return found != blocks_.end() ? found->second : blocks_[cells] = add_block(cells);
}

BlockTypes::Cells BlockTypes::turned_back(const Cells& cells, int turns) const {
  Cells back;
  for (GridCell place{0, across_}; place.index < cells.size(); ++place.index) {
    const Cell cell = cells[place.image({turns})];
    int fewest = 0;
    while (cell_types_[cell.type].symmetry({modulo_four(cell.turns - turns - fewest)}) == nullptr) {
      ++fewest;
    }
    back.push_back({cell.type, fewest});
  }
  return back;
}

BlockTypes::Block BlockTypes::add_block(const Cells& cells) {
  const int turns =
      std::ranges::min({0, 1, 2, 3}, {}, [&](int trial) { return turned_back(cells, trial); });
  const Cells own = turned_back(cells, turns);
  const auto [found, is_new] = numbers_.try_emplace(own, static_cast<int>(types.size()));
  if (is_new) {
    types.push_back(make_type(own));
  }

  Block block{found->second, turns, std::vector<std::vector<int>>(cells.size())};
  const std::vector<int> firsts = first_pins(own);
  for (GridCell place{0, across_}; place.index < cells.size(); ++place.index) {
    const int given = place.image({turns});
    const Motion left_out{modulo_four(cells[given].turns - turns - own[place.index].turns)};
    for (const int pin : cell_types_[cells[given].type].symmetry(left_out)->pin_images) {
      block.pins[given].push_back(firsts[place.index] + pin);
    }
  }
  return block;
}

MeshType BlockTypes::make_type(const Cells& cells) const {
  const MeshType& real = cell_types_[std::ranges::min(cells).type];
  const double pitch = real.shape.pitch;
  MeshType whole{.shape = {4, across_ * pitch, real.shape.height},
                 .symmetries = symmetries_of(cells),
                 .pin_details = real.pin_details,
                 .thickest_slice = HUGE_VAL};
  Digest digest;
  std::set<std::string> names;
  std::vector<model::Fill> roots;
  for (GridCell place{0, across_}; place.index < cells.size(); ++place.index) {
    const MeshType& type = cell_types_[cells[place.index].type];
    const Placement placement{cells[place.index].turns, pitch * place.centre()};
    roots.push_back(append_geometry(whole, type, placement));
    for (const model::Point pin : type.pins) {
      whole.pins.push_back(placement(type.shape, pin));
    }
    whole.pieces.insert(whole.pieces.end(), type.pieces.begin(), type.pieces.end());
    whole.same_upside_down = whole.same_upside_down && type.same_upside_down;
    whole.thickest_slice = std::min(whole.thickest_slice, type.thickest_slice);
    digest.add(type.digest).add(placement.turns);
    names.insert(type.name);
  }
  names.erase("");
  whole.name = fmt::format("{0} × {0} of {1}", across_, fmt::join(names, " and "));
  whole.digest = digest.hex();

  model::Geometry& geometry = whole.geometry;
  const auto axis = [&](model::Point direction) {
    return model::LatticeAxis{1 / pitch * direction, across_ / 2.0, across_ - 1.0};
  };
  geometry.root = {.kind = model::Fill::Kind::square_lattice,
                   .index = static_cast<int>(geometry.lattices.size())};
  geometry.lattices.push_back(
      {axis({1, 0}), axis({0, 1}), across_, static_cast<int>(geometry.fills.size())});
  geometry.fills.insert(geometry.fills.end(), roots.begin(), roots.end());
  return whole;
}

/// A motion m takes a cell that is turned by r to one that is turned by r′. It keeps the block as
/// it is if the two have one type, and r′⁻¹ m r is a symmetry of that.
std::vector<model::Symmetry> BlockTypes::symmetries_of(const Cells& cells) const {
  const std::vector<int> firsts = first_pins(cells);
  std::vector<model::Symmetry> kept;
  for (const model::Symmetry& candidate : cell_types_.back().symmetries) {
    const Motion motion = candidate.motion;
    model::Symmetry symmetry{motion};
    GridCell place{0, across_};
    for (; place.index < cells.size(); ++place.index) {
      const Cell cell = cells[place.index];
      const int image = place.image(motion);
      const int turns = motion.turns + (motion.mirrored ? -1 : 1) * cell.turns - cells[image].turns;
      const model::Symmetry* own =
          cell_types_[cell.type].symmetry({modulo_four(turns), motion.mirrored});
      if (cells[image].type != cell.type || own == nullptr) {
        break;
      }
      for (const int pin : own->pin_images) {
        symmetry.pin_images.push_back(firsts[image] + pin);
      }
    }
    if (place.index == cells.size()) {
      kept.push_back(std::move(symmetry));
    }
  }
  return kept;
}

std::vector<int> BlockTypes::first_pins(const Cells& cells) const {
  std::vector<int> firsts{0};
  for (const Cell cell : cells) {
    firsts.push_back(firsts.back() + static_cast<int>(cell_types_[cell.type].pins.size()));
  }
  return firsts;
}

}  // namespace cometune::meshing
