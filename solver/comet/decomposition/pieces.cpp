#include "cometune/solver/comet/decomposition/pieces.hpp"

#include <algorithm>
#include <utility>

#include "cometune/solver/comet/decomposition/halo.hpp"

namespace cometune::comet {
namespace {

std::int64_t mesh_size_of(const kernels::Workload& whole, const Subdomain& domain) {
  return whole.x_size / std::ssize(domain.problem().meshes);
}

/// Moves the work of some of a subdomain's meshes from the core's vectors to the subdomain's.
class PieceMaker {
 public:
  PieceMaker(const kernels::Workload& own, const Subdomain& domain)
      : own_(own),
        domain_(domain),
        halo_(domain),
        mesh_size_(mesh_size_of(own, domain)),
        face_size_(mesh_size_ / domain.problem().types.front().shape.faces()) {}

  /// For work whose output stays in the mesh, with one transfer for each mesh after the products.
  kernels::Workload make_local() const {
    const int count = static_cast<int>(domain_.meshes().size());
    kernels::Workload piece = with_input_of(0, count);
    std::vector<kernels::Transfer> whole = std::exchange(piece.after->transfers, {});
    piece.y_size = 0;
    for (const int mesh : domain_.meshes()) {
      piece.after->transfers.push_back({whole[mesh].pattern, piece.y_size, piece.y_size});
      piece.y_size += piece.after->patterns[whole[mesh].pattern].rows;
    }
    for (kernels::Product& product : piece.products) {
      const int place = mesh_at(product.from);
      product.to += piece.after->transfers[place].from - whole[domain_.meshes()[place]].from;
    }
    piece.after->input_size = piece.y_size;
    piece.after->output_size = piece.y_size;
    return piece;
  }

  /// The meshes at the places from `first` up to `end`. They send to the first `reach` meshes, and
  /// through `cut_faces` faces.
  kernels::Workload make(int first, int end, int reach, std::int64_t cut_faces) const {
    kernels::Workload piece = with_input_of(first, end);
    for (kernels::Product& product : piece.products) {
      product.to = in_part(product.to) - first * mesh_size_;
    }
    piece.y_size = reach * mesh_size_ + cut_faces * face_size_;
    piece.after->input_size = piece.x_size;
    piece.after->output_size = piece.y_size;
    keep(piece.after->transfers, first, end);
    for (kernels::Transfer& transfer : piece.after->transfers) {
      const auto departure = halo_.departures.find(transfer.to / face_size_);
      if (departure == halo_.departures.end()) {
        transfer.to = in_part(transfer.to);
      } else if (domain_.overlaps()) {
        transfer.to = reach * mesh_size_ + departure->second * face_size_;
      } else {
        transfer.to = halo_.slots[departure->second] * face_size_;
      }
    }
    return piece;
  }

  std::int64_t cut_faces() const { return halo_.faces(); }

 private:
  kernels::Workload with_input_of(int first, int end) const {
    kernels::Workload piece = own_;
    piece.x_size = (end - first) * mesh_size_;
    keep(piece.products, first, end);
    keep(piece.before->transfers, first, end);
    piece.before->input_size = piece.x_size;
    piece.before->output_size = piece.x_size;
    for (kernels::Transfer& transfer : piece.before->transfers) {
      transfer.to = transfer.from;
    }
    return piece;
  }

  int mesh_at(std::int64_t offset) const { return static_cast<int>(offset / mesh_size_); }

  std::int64_t in_part(std::int64_t offset) const {
    return domain_.place_of(mesh_at(offset)) * mesh_size_ + offset % mesh_size_;
  }

  /// Leaves the products or transfers that read those meshes, and makes them read the piece's x.
  template <class Step>
  void keep(std::vector<Step>& steps, int first, int end) const {
    std::erase_if(steps, [&](const Step& step) {
      const int mesh = mesh_at(step.from);
      return !domain_.owns(mesh) || domain_.place_of(mesh) < first || domain_.place_of(mesh) >= end;
    });
    for (Step& step : steps) {
      step.from = in_part(step.from) - first * mesh_size_;
    }
    std::ranges::stable_sort(steps, {}, &Step::from);
  }

  const kernels::Workload& own_;
  const Subdomain& domain_;
  Halo halo_;
  std::int64_t mesh_size_;
  std::int64_t face_size_;
};

}  // namespace

kernels::Workload own_products(kernels::Workload whole, const Subdomain& domain) {
  const std::int64_t mesh_size = mesh_size_of(whole, domain);
  std::erase_if(whole.products, [&](const kernels::Product& product) {
    return !domain.owns(static_cast<int>(product.from / mesh_size));
  });
  std::vector<bool> used(whole.matrices.size());
  for (const kernels::Product& product : whole.products) {
    used[product.matrix] = true;
  }

  const std::vector<kernels::Matrix> all = std::exchange(whole.matrices, {});
  std::vector<std::int32_t> numbers(all.size());
  whole.matrices_size = 0;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (used[index]) {
      numbers[index] = static_cast<std::int32_t>(whole.matrices.size());
      whole.matrices.emplace_back(all[index]).offset = whole.matrices_size;
      whole.matrices_size += kernels::span_of(all[index]);
    }
  }
  for (kernels::Product& product : whole.products) {
    product.matrix = numbers[product.matrix];
  }
  return whole;
}

Pieces pieces_of(kernels::Workload whole, const Subdomain& domain, bool crosses_faces) {
  if (domain.is_whole()) {
    return {.interior = std::move(whole)};
  }
  const kernels::Workload own = own_products(std::move(whole), domain);
  const PieceMaker maker(own, domain);
  const int meshes = static_cast<int>(domain.meshes().size());
  const int border = crosses_faces ? domain.border() : 0;
  Pieces pieces;
  if (border > 0) {
    pieces.border = maker.make(0, border, domain.reach(), maker.cut_faces());
    pieces.border->name += " (border)";
  }
  if (border < meshes) {
    pieces.interior = crosses_faces ? maker.make(border, meshes, meshes, 0) : maker.make_local();
    pieces.interior->name += " (part)";
    pieces.swaps_in_place = crosses_faces && !domain.overlaps() && maker.cut_faces() > 0;
  }
  return pieces;
}

}  // namespace cometune::comet
