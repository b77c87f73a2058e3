#include "cometune/solver/model/geometry/universes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cometune/solver/model/geometry/heights.hpp"
#include "cometune/solver/model/limits.hpp"

namespace cometune::model {

const std::string& Content::name() const {
  return material != nullptr ? material->material.name : universe->name;
}

double read_degrees(const Entry& owner) {
  const Entry* rotate = owner.find("rotate");
  return rotate != nullptr ? rotate->number(-3600, 3600) : 0;
}

Universes::Universes(const Entry* table, Materials& materials) : materials_(materials) {
  if (table == nullptr || table->kind == Entry::Kind::empty) {
    return;
  }
  for (const Entry& entry : table->members()) {
    if (materials.has(entry.key())) {
      entry.fail(fmt::format("{} names both a universe and a material; rename one of them",
                             quote(entry.key())));
    }
    universes_.emplace(entry.key(), Universe{entry.key(), entry});
  }
  for (const Entry& entry : table->members()) {
    resolve(universes_.at(entry.key()), entry);
  }
}

Content Universes::content(const Entry& entry) {
  if (entry.kind != Entry::Kind::mapping) {
    return named(entry);
  }
  entry.allow({"fill", "rotate", "translate"});
  return placed(entry);
}

Content Universes::placed(const Entry& owner) {
  Content content = named(owner.at("fill"));
  content.degrees = read_degrees(owner);
  if (const Entry* shift = owner.find("translate")) {
    const Triple step = read_triple(*shift);
    content.shift = step.across;
    content.lift = step.z;
  }
  return content;
}

Content Universes::named(const Entry& name) {
  const std::string text = name.text();
  if (const auto found = universes_.find(text); found != universes_.end()) {
    return {.universe = &resolve(found->second, name)};
  }
  if (!materials_.has(text)) {
    Names known = materials_.names();
    for (const auto& [other, universe] : universes_) {
      known.push_back(other);
    }
    name.fail(
        fmt::format("there is no universe or material {}; {}", quote(text), suggest(text, known)));
  }
  return {.material = &materials_.at(text, name)};
}

std::optional<Content> Universes::outer(const Entry& owner) {
  const Entry* entry = owner.find("outer");
  if (entry == nullptr) {
    return std::nullopt;
  }
  const Content fill = content(*entry);
  include(fill);
  return fill;
}

const Universe& Universes::resolve(Universe& universe, const Entry& user) {
  if (universe.depth == 0 && reading_.size() < limits::nesting) {
    std::string cycle;
    for (auto link = std::ranges::find(reading_, &universe, &Reading::universe);
         link != reading_.end(); ++link) {
      cycle += quote(link->universe->name) + " holds ";
    }
    if (!cycle.empty()) {
      user.fail(fmt::format("universes contain each other: {}{}; fill one with something else",
                            cycle, quote(universe.name)));
    }
    reading_.push_back({&universe});
    const Entry& body = universe.entry.one_of({"pin", "lattice", "csg"});
    const std::string kind = as_keyword(body.key());
    if (kind == "pin") {
      universe.parts = read_pin(body);
    } else if (kind == "lattice") {
      universe.parts = read_lattice(body);
    } else {
      universe.parts = read_cells(body);
    }
    universe.depth = reading_.back().depth_inside + 1;
    reading_.pop_back();
  }
  if (universe.depth == 0 || universe.depth > limits::nesting) {
    user.fail(fmt::format("universes nest past the limit of {} levels at {}; use fewer",
                          limits::nesting, quote(universe.name)));
  }
  return universe;
}

void Universes::include(const Content& content) {
  auto& [universe, depth_inside] = reading_.back();
  ++universe->regions;
  if (content.universe != nullptr) {
    universe->regions += content.universe->regions;
    universe->varies_along_z |= content.universe->varies_along_z;
    depth_inside = std::max(depth_inside, content.universe->depth);
  }
  if (universe->regions > limits::regions) {
    universe->entry.fail(fmt::format(
        "universe {} is past the limit of {} cells, rings and terms; use smaller meshes",
        quote(universe->name), limits::regions));
  }
}

PinUniverse Universes::read_pin(const Entry& entry) {
  entry.allow({"radii", "fills"});
  PinUniverse pin;
  for (const Entry& item : entry.at("radii").items()) {
    const double radius = item.length();
    if (!pin.radii.empty() && radius <= pin.radii.back()) {
      item.fail(fmt::format("radii are out of order: {} follows {}; list them from the inside out",
                            radius, pin.radii.back()));
    }
    pin.radii.push_back(radius);
  }
  const Entry& fills = entry.at("fills");
  if (fills.items().size() != pin.radii.size() + 1) {
    fills.fail(
        fmt::format("the pin has {} fills; give {}, one inside each radius and one for the outside",
                    fills.items().size(), pin.radii.size() + 1));
  }
  for (const Entry& item : fills.items()) {
    include(pin.fills.emplace_back(content(item)));
  }
  return pin;
}

LatticeUniverse Universes::read_lattice(const Entry& entry) {
  entry.allow({"shape", "pitch", "legend", "map", "outer", "rotate"});
  LatticeUniverse lattice{
      .map = read_map(entry.at("map"), entry.at("legend"), read_cell_shape(entry)),
      .degrees = read_degrees(entry),
      .outer = outer(entry)};
  for (const Entry& member : entry.at("legend").members()) {
    lattice.legend.push_back(content(member));
  }
  for (const std::vector<int>& row : lattice.map.rows) {
    for (const int symbol : row) {
      include(symbol == Map::nothing ? Content{} : lattice.legend[symbol]);
    }
  }
  return lattice;
}

CellUniverse Universes::read_cells(const Entry& entry) {
  entry.allow({"surfaces", "cells", "outer"});
  const Entry* table = entry.find("surfaces");
  const auto surfaces = table != nullptr ? read_surfaces(*table) : std::map<std::string, Surface>{};
  std::multimap<std::string, Cell> sorted;
  for (const Entry& item : entry.at("cells").items()) {
    item.allow({"region", "fill", "rotate", "translate"});
    const Entry* region = item.find("region");
    Cell cell{region != nullptr ? read_region(*region, surfaces) : Expression{}, placed(item),
              item.line};
    reading_.back().universe->regions += cell.region.sides();
    terms_ += cell.region.sides();
    if (terms_ > limits::yaml_values) {
      item.fail(fmt::format("the regions are past the limit of {} terms in all; use lattices",
                            limits::yaml_values));
    }
    include(cell.fill);
    std::vector<Surface> varying;
    list_varying(cell.region, varying);
    reading_.back().universe->varies_along_z |= !varying.empty();
    const std::string key = canonicalise(cell.region);
    sorted.emplace(key, std::move(cell));
  }
  CellUniverse universe{.outer = outer(entry)};
  for (auto& [key, cell] : sorted) {
    universe.cells.push_back(std::move(cell));
  }
  return universe;
}

}  // namespace cometune::model
