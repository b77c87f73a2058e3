#include "cometune/solver/meshing/parts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cometune/base/digest.hpp"
#include "cometune/solver/meshing/window.hpp"
#include "cometune/solver/model/geometry/region.hpp"
#include "cometune/solver/model/limits.hpp"

namespace cometune::meshing {
namespace {

/// Of the fuel of each height. Meshes that share side faces must be cut alike.
std::map<double, int> slices_by_height(const model::Problem& problem) {
  std::map<double, int> slices;
  for (const model::MeshType& type : problem.types) {
    slices[type.shape.height] = std::max(slices[type.shape.height], type.slicing().slices);
  }
  return slices;
}

/// A part's slices must not straddle the whole's. So a part has this many.
int slices_in_a_level(int slices, int levels) {
  return slices / std::gcd(slices, levels);
}

/// Near the best count, the one that needs the fewest slices in all.
int levels_for(const model::MeshType& part, double height, int slices) {
  const int best = std::max(1, static_cast<int>(std::lround(height / part.best_height())));
  int chosen = best;
  for (int levels = best - best / 4; levels <= best + best / 3; ++levels) {
    chosen = std::lcm(slices, levels) < std::lcm(slices, chosen) ? levels : chosen;
  }
  return chosen;
}

}  // namespace

int GridCell::image(model::Motion motion) const {
  const model::Point moved = motion({.sides = 4}, centre());
  const auto number = [&](double position) { return std::lround(position + (count - 1) / 2.0); };
  return static_cast<int>(number(moved.y) * count + number(moved.x));
}

std::optional<Parts> Parts::of(const model::Problem& problem, int across, int most_types) {
  Parts parts;
  parts.across_ = across;
  const std::map<double, int> slices = slices_by_height(problem);
  for (const model::MeshType& type : problem.types) {
    if (across == 1) {
      parts.cut_along_z(type);
    } else if (!parts.cut_across(type, slices.at(type.shape.height), most_types)) {
      return std::nullopt;
    }
  }
  std::int64_t count = 0;
  for (const model::Mesh& mesh : problem.meshes) {
    count += std::int64_t{parts.levels(mesh.type)} * across * across;
  }
  return count <= model::limits::meshes ? std::optional(std::move(parts)) : std::nullopt;
}

const Part& Parts::at(int whole_type, int level, int cell) const {
  const std::vector<std::vector<Part>>& levels = parts_[whole_type];
  return levels[levels.size() == 1 ? 0 : level][cell];
}

void Parts::cut_along_z(model::MeshType type) {
  const int levels = levels_.emplace_back(type.parts());
  if (levels > 1) {
    type.shape.height /= levels;
    type.digest = Digest().add(type.digest).add(levels).hex();
  }
  type.most_parts = 1;
  Part part{.type = static_cast<int>(types_.size()),
            .whole_pins = std::vector<int>(type.pins.size())};
  std::iota(part.whole_pins.begin(), part.whole_pins.end(), 0);
  parts_.push_back({{std::move(part)}});
  types_.push_back(std::move(type));
}

bool Parts::cut_across(const model::MeshType& whole, int slices, int most_types) {
  const model::MeshType narrow{.shape = {.pitch = whole.shape.pitch / across_}};
  const int levels = levels_.emplace_back(levels_for(narrow, whole.shape.height, slices));
  if (std::int64_t{levels} * across_ * across_ > model::limits::meshes) {
    return false;
  }
  auto& own = parts_.emplace_back(whole.varies_along_z() ? levels : 1);
  for (int level = 0; level < own.size(); ++level) {
    std::vector<std::optional<Part>> cells(static_cast<std::size_t>(across_) * across_);
    for (GridCell cell{0, across_}; cell.index < cells.size(); ++cell.index) {
      if (cells[cell.index]) {
        continue;
      }
      const Part part = window_of(whole, cell, level, slices_in_a_level(slices, levels));
      if (types_.size() > most_types) {
        return false;
      }
      // The turns that keep the whole as it is give more cells the same response.
      for (const model::Symmetry& symmetry : whole.symmetries) {
        std::optional<Part>& image = cells[cell.image(symmetry.motion)];
        if (!symmetry.motion.mirrored && !image) {
          image = {part.type, symmetry.motion.turns};
          for (const int pin : part.whole_pins) {
            image->whole_pins.push_back(symmetry.pin_images[pin]);
          }
        }
      }
    }
    for (std::optional<Part>& part : cells) {
      own[level].push_back(std::move(part).value_or(Part()));
    }
  }
  return true;
}

Part Parts::window_of(const model::MeshType& whole, GridCell cell, int level, int slices) {
  const int levels = levels_.back();
  const model::MeshShape shape{4, whole.shape.pitch / across_, whole.shape.height / levels};
  const double z = whole.varies_along_z() ? (level - (levels - 1) / 2.0) * shape.height : 0;
  Window window = cut_out(whole, shape, shape.pitch * cell.centre(), z);
  window.type.thickest_slice = shape.height / slices;
  window.type.digest = Digest().add(window.type.digest).add(window.type.slicing().slices).hex();
  const auto [found, is_new] =
      numbers_.try_emplace(window.type.digest, static_cast<int>(types_.size()));
  if (is_new) {
    types_.push_back(std::move(window.type));
  }
  return {found->second, 0, std::move(window.whole_pins)};
}

std::optional<Parts> parts_within(const model::Problem& problem, double widest) {
  const model::MeshShape& shape = problem.types.front().shape;
  if (shape.greatest_width() <= widest) {
    return Parts::of(problem, 1, model::limits::mesh_types);
  }
  if (!shape.is_square() || problem.has_turning_links() || problem.has_walls()) {
    return std::nullopt;
  }
  std::optional<Parts> best;
  const int fewest = static_cast<int>(std::ceil(shape.pitch / widest - 1e-9));
  for (int across = fewest; across < 2 * fewest; ++across) {
    const int most_types = best ? static_cast<int>(best->types().size()) - 1 : most_made_types;
    if (std::optional<Parts> parts = Parts::of(problem, across, most_types)) {
      best = std::move(parts);
    }
  }
  return best;
}

}  // namespace cometune::meshing
