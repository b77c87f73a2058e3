#include "cometune/solver/meshing/stacking.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "cometune/base/digest.hpp"
#include "cometune/solver/meshing/placing.hpp"

namespace cometune::meshing {
namespace {

using model::Fill;
using model::MeshType;

/// One slice of one layer.
struct Slab {
  const MeshType* type = nullptr;
  double layer_z = 0;  ///< of its layer's centre; all heights are from the stack's
  double bottom = 0;
  double top = 0;
  int first_pin = 0;
  Fill root;  ///< of its copy of the layer's geometry
};

/// Adds a binary search among the slabs. Returns the target with which that begins.
int append_search(model::Geometry& whole, std::span<const Slab> slabs) {
  if (slabs.size() == 1) {
    whole.fills.push_back(slabs.front().root);
    return -static_cast<int>(whole.fills.size());
  }
  const std::size_t half = slabs.size() / 2;
  const int below = append_search(whole, slabs.first(half));
  const int above = append_search(whole, slabs.subspan(half));
  whole.branches.push_back(
      {.bound = slabs[half].bottom, .below = below, .above = above, .linear_z = 1});
  return static_cast<int>(whole.branches.size()) - 1;
}

void append_pins(MeshType& whole, const Slab& slab) {
  whole.pins.insert(whole.pins.end(), slab.type->pins.begin(), slab.type->pins.end());
  for (model::PinPiece piece : slab.type->pieces) {
    for (model::PinPiece::Stretch& stretch : piece.stretches) {
      stretch.bottom = std::clamp(stretch.bottom + slab.layer_z, slab.bottom, slab.top);
      stretch.top = std::clamp(stretch.top + slab.layer_z, slab.bottom, slab.top);
    }
    whole.pieces.push_back(std::move(piece));
  }
}

std::vector<model::Symmetry> shared_symmetries(std::span<const Slab> slabs) {
  std::vector<model::Symmetry> shared;
  for (const model::Symmetry& symmetry : slabs.front().type->symmetries) {
    shared.push_back({symmetry.motion});
  }
  for (const Slab& slab : slabs) {
    const std::vector<model::Symmetry>& own = slab.type->symmetries;
    const auto own_with = [&](const model::Symmetry& symmetry) {
      return std::ranges::find(own, symmetry.motion, &model::Symmetry::motion);
    };
    std::erase_if(shared, [&](const auto& symmetry) { return own_with(symmetry) == own.end(); });
    for (model::Symmetry& symmetry : shared) {
      for (const int pin : own_with(symmetry)->pin_images) {
        symmetry.pin_images.push_back(slab.first_pin + pin);
      }
    }
  }
  return shared;
}

std::vector<int> pins_upside_down(std::span<const Slab> slabs) {
  std::vector<int> images;
  for (const Slab& image : slabs | std::views::reverse) {
    for (int pin = 0; pin < image.type->pins.size(); ++pin) {
      images.push_back(image.first_pin + pin);
    }
  }
  return images;
}

/// Such as "3 × fuel + water".
std::string name_of(std::span<const MeshType> types, std::span<const int> layers) {
  std::vector<std::string> runs;
  for (auto first = layers.begin(); first != layers.end();) {
    const auto end = std::find_if(first, layers.end(), [&](int type) { return type != *first; });
    const std::string& name = types[*first].name;
    runs.push_back(end - first == 1 ? name : fmt::format("{} × {}", end - first, name));
    first = end;
  }
  return fmt::format("{}", fmt::join(runs, " + "));
}

}  // namespace

MeshType stacked(std::span<const MeshType> types, std::span<const int> layers) {
  MeshType whole{.name = name_of(types, layers),
                 .shape = types[layers.front()].shape,
                 .same_upside_down = std::ranges::equal(layers, layers | std::views::reverse),
                 .pin_details = types.front().pin_details};
  whole.shape.height = 0;
  for (const int layer : layers) {
    whole.shape.height += types[layer].shape.height;
  }
  whole.thickest_slice = whole.shape.height;

  Digest digest;
  std::vector<Slab> slabs;
  double bottom = -whole.shape.height / 2;
  for (const int layer : layers) {
    const MeshType& type = types[layer];
    const double height = type.shape.height;
    const int slices = type.slicing().slices;
    digest.add(type.digest).add(slices);
    whole.same_upside_down = whole.same_upside_down && type.same_upside_down;
    for (int slice = 0; slice < slices; ++slice) {
      slabs.push_back({.type = &type,
                       .layer_z = bottom + height / 2,
                       .bottom = bottom + height * slice / slices,
                       .top = bottom + height * (slice + 1) / slices,
                       .first_pin = static_cast<int>(whole.pins.size()),
                       .root = append_geometry(whole, type, {.lift = bottom + height / 2})});
      append_pins(whole, slabs.back());
    }
    bottom += height;
    whole.stack.tops.push_back(bottom);
    whole.stack.pin_ends.push_back(static_cast<int>(whole.pins.size()));
  }
  whole.digest = digest.hex();
  whole.geometry.root = {.kind = Fill::Kind::cells, .index = append_search(whole.geometry, slabs)};
  whole.symmetries = shared_symmetries(slabs);
  if (whole.same_upside_down) {
    whole.stack.pins_upside_down = pins_upside_down(slabs);
  }
  return whole;
}

}  // namespace cometune::meshing
