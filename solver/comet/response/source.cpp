#include "cometune/solver/comet/response/source.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/base/digest.hpp"
#include "cometune/base/error.hpp"

namespace cometune::response {
namespace {

/// Fewer would leave a batch with nothing to average.
constexpr std::int64_t fewest_histories = 4 * batch_count;

/// By face: the share of the surface that it stands for; 0 for an image of an earlier face.
std::vector<double> face_shares(const model::MeshType& type) {
  const model::MeshShape& shape = type.shape;
  const std::vector<MeshSymmetry> symmetries = all_symmetries(type);
  const double mean_side = (shape.face_area(0) + shape.face_area(1)) / 2;
  const double surface = shape.sides * mean_side + (shape.faces() - shape.sides) * shape.area();

  std::vector<double> shares(shape.faces());
  for (int face = 0; face < shape.faces(); ++face) {
    int first = face;
    for (const MeshSymmetry& symmetry : symmetries) {
      first = std::min(first, symmetry.move.face(shape, face));
    }
    shares[first] += shape.face_area(face) / surface;
  }
  return shares;
}

}  // namespace

std::vector<MeshSymmetry> all_symmetries(const model::MeshType& type) {
  std::vector<MeshSymmetry> symmetries;
  for (const model::Symmetry& symmetry : type.symmetries) {
    symmetries.push_back({{symmetry.motion}, &symmetry.pin_images});
    if (type.has_z_mirror()) {
      symmetries.push_back({{symmetry.motion, true}, &symmetry.pin_images});
    }
  }
  return symmetries;
}

std::vector<Source> plan_sources(const model::MeshType& type, const model::FaceGroups& face_groups,
                                 const std::vector<double>& spectrum, std::int64_t histories,
                                 std::uint64_t seed) {
  const int groups = face_groups.count();
  const std::vector<double> currents = spectrum.empty() ? spectrum : face_groups.joined(spectrum);
  // The mesh's digest keeps the noise of different meshes independent. Those that share their
  // histories must also share them out alike.
  const bool is_own = type.common_stream.empty();
  const std::string& stream = is_own ? type.digest : type.common_stream;
  const double spectrum_sum = is_own ? std::reduce(spectrum.begin(), spectrum.end()) : 0;
  const std::vector<double> shares = face_shares(type);

  std::vector<Source> sources;
  double shared_out = 0;
  for (int face = 0; face < shares.size(); ++face) {
    for (int group = 0; group < groups && shares[face] > 0; ++group) {
      const double even = 1.0 / groups;
      const double likely = spectrum_sum > 0 ? currents[group] / spectrum_sum : even;
      const std::int64_t before = std::llround(shared_out);
      shared_out += static_cast<double>(histories) * shares[face] * (even + likely) / 2;
      const std::int64_t count = std::llround(shared_out) - before;
      const auto key = Digest().add(stream).add(seed).add(face).add(group).number();
      sources.push_back({face, group, std::max(count, fewest_histories), key});
    }
  }
  return sources;
}

void skip_earlier(std::vector<Source>& sources, const std::vector<std::int64_t>& earlier) {
  COMETUNE_ASSERT(sources.size() == earlier.size());
  for (std::size_t index = 0; index < sources.size(); ++index) {
    Source& source = sources[index];
    source.earlier = earlier[index];
    source.histories = std::max(source.histories - source.earlier, fewest_histories);
  }
}

}  // namespace cometune::response
