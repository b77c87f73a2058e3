#include "cometune/solver/comet/response/outside_response.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "cometune/base/error.hpp"
#include "cometune/solver/comet/response/reaction_split.hpp"
#include "cometune/solver/model/reader/outside_meshes.hpp"
#include "cometune/solver/storage/hdf5.hpp"

namespace cometune::response {
namespace {

/// A polynomial through more nodes than this mostly follows their noise.
constexpr int most_nodes = 16;

std::vector<double> read_array(const storage::Hdf5Group& mesh, const std::string& name,
                               const storage::Extents& wanted) {
  if (mesh.extents(name) != wanted) {
    throw Failure(fmt::format("'{}' has the shape ({}), and must have ({})", name,
                              fmt::join(mesh.extents(name), ", "), fmt::join(wanted, ", ")));
  }
  std::vector<double> values = mesh.read<double>(name);
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
    throw Failure(fmt::format("'{}' holds a number that is not finite", name));
  }
  return values;
}

KGrid read_k_grid(const storage::Hdf5Group& mesh) {
  if (!mesh.has("k")) {
    return {};
  }
  const std::vector<double> nodes = read_array(mesh, "k", {mesh.read<double>("k").size()});
  if (nodes.size() < 2 || nodes.size() > most_nodes || nodes.front() <= 0 ||
      std::ranges::adjacent_find(nodes, std::greater_equal()) != nodes.end()) {
    throw Failure(fmt::format("'k' must hold 2 to {} positive values, rising", most_nodes));
  }
  return {nodes, std::sqrt(nodes.front() * nodes.back()), nodes.front(), nodes.back()};
}

/// For each of our moments, its number in the library, which lists its functions in any order.
std::vector<int> their_moments(const storage::Hdf5Group& file, const Basis& basis) {
  const std::vector<double> theirs =
      read_array(file, "functions", {static_cast<std::size_t>(basis.functions()), 4});
  const std::vector<std::int32_t> ours = basis.all_degrees();
  std::vector<int> moments(basis.mesh_size());
  for (int function = 0; function < basis.functions(); ++function) {
    const auto degrees = std::span(ours).subspan(4 * function, 4);
    int match = 0;
    while (match < basis.functions() &&
           !std::equal(degrees.begin(), degrees.end(), &theirs[4 * match])) {
      ++match;
    }
    if (match == basis.functions()) {
      throw Failure(fmt::format("'functions' lacks ({})", fmt::join(degrees, ", ")));
    }
    for (int first = 0; first < basis.mesh_size(); first += basis.functions()) {
      moments[first + function] = first + match;
    }
  }
  return moments;
}

/// Reads the library's arrays, each of which is [node][row][incoming moment].
class OutsideReader {
 public:
  OutsideReader(const storage::Hdf5Group& file, const model::MeshType& type, const Basis& basis)
      : type_(type),
        basis_(basis),
        mesh_(file.group(type.outside->group)),
        rows_(reaction_rows(type)),
        theirs_(their_moments(file, basis)),
        size_(theirs_.size()),
        response_{.grid = read_k_grid(mesh_)},
        nodes_(response_.grid.size()) {}

  Response read() && {
    response_.reactions.resize(nodes_ * size_ * rows_.count());
    copy_rows("production", {nodes_, size_}, ReactionRows::production);
    copy_rows("absorption", {nodes_, size_}, ReactionRows::absorption);
    copy_rows("fissions", {nodes_, static_cast<std::size_t>(rows_.slicing.pins), size_},
              rows_.fissions(0));
    if (mesh_.has("flux")) {
      copy_rows("flux", {nodes_, static_cast<std::size_t>(rows_.groups), size_},
                ReactionRows::flux(0));
    }
    const std::vector<double> currents = read_array(mesh_, "currents", {nodes_, size_, size_});
    for (std::size_t node = 0; node < nodes_; ++node) {
      add_node(node, &currents[node * size_ * size_]);
    }
    response_.reactions = reaction_blocks(type_, basis_, response_.reactions);
    return std::move(response_);
  }

 private:
  double* reactions_of(std::size_t node, std::size_t moment) {
    return &response_.reactions[(node * size_ + moment) * rows_.count()];
  }

  void copy_rows(const std::string& name, const storage::Extents& extents, int first_row) {
    const std::vector<double> values = read_array(mesh_, name, extents);
    const std::size_t count = values.size() / (nodes_ * size_);
    for (std::size_t line = 0; line < nodes_ * count; ++line) {
      for (std::size_t moment = 0; moment < size_; ++moment) {
        reactions_of(line / count, moment)[first_row + line % count] =
            values[line * size_ + theirs_[moment]];
      }
    }
  }

  void add_node(std::size_t node, const double* currents) {
    const auto add_column = [&](int incoming, double weight, double* column) {
      for (std::size_t outgoing = 0; outgoing < size_; ++outgoing) {
        column[outgoing] += weight * currents[theirs_[outgoing] * size_ + theirs_[incoming]];
      }
    };
    for (int incoming = 0; incoming < size_; ++incoming) {
      std::vector<double> column(size_);
      add_column(incoming, 1, column.data());
      double* reactions = reactions_of(node, incoming);
      reactions[ReactionRows::production] /= response_.grid.nodes[node];
      for (int outgoing = 0; outgoing < size_; outgoing += basis_.functions()) {
        reactions[rows_.outflow(outgoing / basis_.face_size())] += column[outgoing];
      }
    }
    response_.currents.resize((node + 1) * size_ * size_);
    const MirrorSplit split(basis_, {});
    extract_blocks(split, split, add_column, &response_.currents[node * size_ * size_]);
  }

  const model::MeshType& type_;
  const Basis& basis_;
  storage::Hdf5Group mesh_;
  ReactionRows rows_;
  std::vector<int> theirs_;
  std::size_t size_;
  Response response_;
  std::size_t nodes_;
};

}  // namespace

Response read_outside_response(const model::MeshType& type, const Basis& basis) {
  const std::filesystem::path& path = type.outside->file;
  try {
    const auto file =
        storage::Hdf5Group::open_format(path, model::outside_format, model::outside_format_version);
    return OutsideReader(file, type, basis).read();
  } catch (const Failure& error) {
    throw InputError(fmt::format("{}: mesh '{}': {}", path.string(), type.name, error.what()));
  }
}

}  // namespace cometune::response
