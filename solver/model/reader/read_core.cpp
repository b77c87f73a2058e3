#include "cometune/solver/model/reader/read_core.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cometune/solver/model/geometry/universes.hpp"
#include "cometune/solver/model/limits.hpp"
#include "cometune/solver/model/reader/links.hpp"

namespace cometune::model {
namespace {

struct Layer {
  Map map;
  int meshes = 1;
  double mesh_height = 0;
  bool states_meshes = false;
};

struct Symbol {
  const Entry* name = nullptr;
  int turns = 0;
};

std::vector<Symbol> read_legend(const Entry& legend, int sides, MeshSource& source) {
  std::vector<Symbol> symbols;
  for (const Entry& member : legend.members()) {
    const bool is_turned = member.kind == Entry::Kind::mapping;
    if (is_turned) {
      member.allow({"fill", "rotate"});
    }
    const Entry& name = is_turned ? member.at("fill") : member;
    source.check(name);
    const double degrees = is_turned ? read_degrees(member) : 0;
    const double turns = degrees * sides / 360;
    if (turns != std::floor(turns)) {
      member.fail(fmt::format("a mesh cannot be turned by {} degrees; use a multiple of {}",
                              degrees, 360 / sides));
    }
    symbols.push_back({&name, (static_cast<int>(turns) % sides + sides) % sides});
  }
  return symbols;
}

Layer read_layer(const Entry& entry, const Entry& legend, const MeshShape& shape) {
  entry.allow({"height", "meshes", "map"});
  const Entry* meshes = entry.find("meshes");
  Layer layer{read_map(entry.at("map"), legend, shape),
              meshes != nullptr ? static_cast<int>(meshes->integer(1, limits::meshes)) : 1};
  layer.states_meshes = meshes != nullptr;
  // Ten figures make 42.84 / 3 the same height as 14.28.
  layer.mesh_height =
      parse_number(fmt::format("{:.10g}", entry.at("height").length() / layer.meshes)).value();
  if (layer.mesh_height < limits::shortest_length) {
    entry.fail(fmt::format("the meshes of this layer are under {:g} cm high; use fewer",
                           limits::shortest_length));
  }
  return layer;
}

std::vector<Layer> read_layers(const Entry& core, const MeshShape& shape) {
  const Entry* list = core.find("layers");
  if ((list == nullptr) == (core.find("map") == nullptr)) {
    core.fail("the core needs one of 'map' (2-D) and 'layers' (3-D); give exactly one");
  }
  if (list == nullptr) {
    return {{read_map(core.at("map"), core.at("legend"), shape)}};
  }
  std::vector<Layer> layers;
  std::int64_t positions = 0;
  for (const Entry& entry : list->items()) {
    const Layer& layer = layers.emplace_back(read_layer(entry, core.at("legend"), shape));
    const auto length = [](const std::vector<int>& row) { return row.size(); };
    if (!std::ranges::equal(layer.map.rows, layers[0].map.rows, {}, length, length)) {
      entry.at("map").fail(
          "this map's rows differ in number or length from the first layer's; pad them with '.'");
    }
    for (const std::vector<int>& row : layer.map.rows) {
      positions += std::ssize(row) * layer.meshes;
    }
    if (positions > limits::meshes) {
      entry.fail(fmt::format("the core is past the limit of {} meshes; use fewer, larger ones",
                             limits::meshes));
    }
  }
  return layers;
}

/// Meshes of one height share their types and their side faces, so all are cut or none.
void mark_those_to_cut(const std::vector<Layer>& layers, Problem& problem) {
  if (problem.has_outside_responses()) {
    return;
  }
  const std::int64_t room = limits::meshes / std::max<std::int64_t>(std::ssize(problem.meshes), 1);
  const auto most_parts = static_cast<int>(std::min<std::int64_t>(room, 32));
  std::set<double> kept_heights;
  for (const Layer& layer : layers) {
    if (layer.states_meshes) {
      kept_heights.insert(layer.mesh_height);
    }
  }
  for (const MeshType& type : problem.types) {
    if (type.varies_along_z()) {
      kept_heights.insert(type.shape.height);
    }
  }
  for (MeshType& type : problem.types) {
    type.most_parts = kept_heights.contains(type.shape.height) ? 1 : most_parts;
  }
}

}  // namespace

void read_core(const Entry& core, MeshSource& source, Problem& problem) {
  core.allow({"shape", "pitch", "legend", "map", "layers", "boundary"});
  MeshShape shape = read_cell_shape(core);
  const Entry& legend = core.at("legend");
  const std::vector<Symbol> symbols = read_legend(legend, shape.sides, source);
  const std::vector<Layer> layers = read_layers(core, shape);

  double bottom = 0;
  for (const Layer& layer : layers) {
    bottom -= layer.meshes * layer.mesh_height / 2;
  }
  int level = 0;
  for (const Layer& layer : layers) {
    shape.height = layer.mesh_height;
    for (int slice = 0; slice < layer.meshes; ++slice, ++level) {
      const double z_in_layer = (slice - (layer.meshes - 1) / 2.0) * layer.mesh_height;
      std::map<int, int> type_of;
      for (int row = 0; row < layer.map.rows.size(); ++row) {
        for (int column = 0; column < layer.map.rows[row].size(); ++column) {
          const int symbol = layer.map.rows[row][column];
          if (symbol == Map::nothing) {
            continue;
          }
          if (!type_of.contains(symbol)) {
            type_of[symbol] = source.type_of(*symbols[symbol].name, shape, z_in_layer);
          }
          problem.meshes.push_back({type_of[symbol], symbols[symbol].turns, level, row, column,
                                    layer.map.centre(layer.map.site(row, column)),
                                    bottom + (slice + 0.5) * layer.mesh_height});
        }
      }
    }
    bottom += layer.meshes * layer.mesh_height;
  }
  if (problem.meshes.empty()) {
    core.fail("the core has no meshes; put symbols of the legend in its map");
  }
  link_meshes(problem.meshes, shape, layers[0].map, core.at("boundary"));
  source.finish(problem);
  mark_those_to_cut(layers, problem);
}

}  // namespace cometune::model
