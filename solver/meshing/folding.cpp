#include "cometune/solver/meshing/folding.hpp"

#include <algorithm>
#include <tuple>

#include "cometune/solver/meshing/arrays.hpp"

namespace cometune::meshing {

using model::Image;
using model::Link;

Folding::Folding(const model::Problem& sector) : sector_(sector) {
  if (sector.symmetry.size() > 1) {
    images_ = images_in(sector);
  }
  for (int mesh = 0; mesh < images_.size(); ++mesh) {
    const int keeper = keeper_of(mesh);
    numbers_.push_back(keeper == mesh ? static_cast<int>(kept_.size()) : numbers_[keeper]);
    if (keeper == mesh) {
      kept_.push_back(mesh);
    }
  }
}

int Folding::keeper_of(int mesh) const {
  return std::ranges::min(images_[mesh], {}, &Image::mesh).mesh;
}

model::Problem Folding::folded_problem() const {
  model::Problem folded = sector_;
  if (!changes_anything()) {
    return folded;
  }
  folded.meshes.clear();
  for (const int index : kept_) {
    model::Mesh& mesh = folded.meshes.emplace_back(sector_.meshes[index]);
    for (int face = 0; face < sector_.types.front().shape.faces(); ++face) {
      mesh.links[face] = folded_link(index, face);
    }
  }
  return folded;
}

Link Folding::folded_link(int mesh, int face) const {
  const model::MeshShape& shape = sector_.types.front().shape;
  const Link& given = sector_.meshes[mesh].links[face];
  if (!given.passes()) {
    return given;
  }
  const auto link_by = [&](Image image) {
    return Link{Link::Kind::neighbour, image.mesh, image.motion.after(shape, given.motion),
                given.albedo};
  };
  Link link = link_by(std::ranges::min(images_[given.mesh], {}, [&](Image image) {
    const Link trial = link_by(image);
    return std::tuple(trial.mesh, trial.entrance(shape, face), trial.motion != model::Motion{});
  }));
  link.mesh = numbers_[link.mesh];
  if (std::ranges::any_of(images_[mesh], [&](Image image) {
        return image.mesh == mesh && image.motion.face(shape, face) < face;
      })) {
    link.kind = Link::Kind::folded;
  }
  return link;
}

std::size_t Folding::count_of(Items items, int mesh) const {
  const model::MeshType& type = sector_.types[sector_.meshes[mesh].type];
  switch (items) {
    case Items::faces:
      return type.shape.faces();
    case Items::pins:
      return type.pins.size();
    case Items::slices:
      return type.slicing().count();
    default:
      return 1;
  }
}

std::vector<double> Folding::spread(const std::vector<double>& values, Items items) const {
  if (values.empty()) {
    return {};
  }
  std::vector<std::size_t> firsts{0};
  std::size_t kept_items = 0;
  for (int mesh = 0; mesh < images_.size(); ++mesh) {
    firsts.push_back(firsts.back() + count_of(items, mesh));
    kept_items += keeper_of(mesh) == mesh ? count_of(items, mesh) : 0;
  }
  const std::size_t width = values.size() / kept_items;
  const double share = 1.0 / static_cast<double>(sector_.symmetry.size());
  std::vector<double> sums(firsts.back() * width);
  const double* own = values.data();
  for (const int mesh : kept_) {
    const std::size_t count = count_of(items, mesh);
    for (const Image image : images_[mesh]) {
      const std::vector<int>& pins = own_symmetry(sector_, mesh, image)->pin_images;
      for (int item = 0; item < count; ++item) {
        std::size_t place = 0;
        if (items == Items::faces) {
          place = image.motion.face(sector_.types.front().shape, item);
        } else if (items != Items::mesh) {
          place = item - item % pins.size() + pins[item % pins.size()];
        }
        for (std::size_t column = 0; column < width; ++column) {
          sums[(firsts[image.mesh] + place) * width + column] += share * own[item * width + column];
        }
      }
    }
    own += count * width;
  }
  return sums;
}

results::Rates Folding::unfolded(const results::Rates& folded) const {
  return {.balance = folded.balance,
          .production = spread(folded.production, Items::mesh),
          .absorption = spread(folded.absorption, Items::mesh),
          .flux = spread(folded.flux, Items::mesh),
          .incoming = spread(folded.incoming, Items::faces),
          .outgoing = spread(folded.outgoing, Items::faces),
          .fissions = spread(folded.fissions, Items::slices),
          .pin_absorption = spread(folded.pin_absorption, Items::pins),
          .pin_production = spread(folded.pin_production, Items::pins),
          .pin_track_length = spread(folded.pin_track_length, Items::pins)};
}

/// A pin and its images in one mesh are taken to share their errors, which therefore add linearly.
std::vector<double> Folding::unfolded_errors(const std::vector<double>& errors,
                                             const std::vector<double>& fissions) const {
  return quotients(spread(products(errors, fissions), Items::slices),
                   spread(fissions, Items::slices));
}

results::PowerNoise Folding::unfolded(const results::PowerNoise& noise,
                                      const results::Rates& folded) const {
  std::vector<double> pins;
  const double* next = folded.fissions.data();
  for (const int mesh : kept_) {
    next = sector_.types[sector_.meshes[mesh].type].slicing().append_pin_sums(next, pins);
  }
  results::PowerNoise whole{.slices = unfolded_errors(noise.slices, folded.fissions),
                            .pins = quotients(spread(products(pins, noise.pins), Items::pins),
                                              spread(pins, Items::pins))};
  for (const int number : numbers_) {
    whole.meshes.push_back(noise.meshes[number]);
  }
  return whole;
}

std::vector<double> Folding::unfolded_importance(const std::vector<double>& importance) const {
  return quotients(spread(importance, Items::faces),
                   spread(std::vector<double>(importance.size(), 1), Items::faces));
}

}  // namespace cometune::meshing
