#include "cometune/solver/nuclides/shielding/rays.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>
#include <utility>

#include "cometune/base/error.hpp"
#include "cometune/solver/transport/core_tables.hpp"
#include "cometune/solver/transport/flight.hpp"
#include "cometune/solver/transport/trackers/static_tracker.hpp"
#include "cometune/solver/transport/walls.hpp"

namespace cometune::nuclides {
namespace {

using transport::Ray;

/// In cm. A resonance neutron flies about 1 cm between collisions.
constexpr double forgetting_length = 8;
constexpr double counted_length = 40;

/// Rays are added until they are this thorough, which puts a lattice's k within about 10 pcm.
constexpr std::size_t least_segments = 250'000;
constexpr int least_crossings = 2000;  ///< of each region
constexpr int share_of_few = 16;
/// Aiming at the meshes that have a region gains little unless they are under one in this many.
constexpr std::size_t rarity = 8;

/// One mesh type, ready for rays.
class Walker {
 public:
  explicit Walker(const model::MeshType& type) : tables_(type, {}), view_(tables_.view({})) {
    if (std::ranges::any_of(type.geometry.branches, &model::Branch::is_torus)) {
      throw InputError("mesh '" + type.name +
                       "' has a torus, in which nuclides cannot be shielded");
    }
  }

  /// Moves the ray up to `length`, and calls visit(material, length) on the way. Returns the face
  /// that it has reached, or −1.
  template <class Visit>
  int cross(Ray& ray, double& length, Visit&& visit) const {
    const transport::Flights<transport::StaticTracker, true> flights{};
    while (true) {
      const transport::Crossing exit = next_crossing(view_.shape, ray);
      const transport::Reach ahead = flights.reach(view_, ray);
      const double distance = std::min({ahead.distance, exit.distance, length});
      // Rounding can leave a sliver undefined.
      if (ahead.location.material >= 0 && distance > 1e-7) {
        visit(ahead.location.material, distance);
      }
      ray.origin = ray.at(distance);
      length -= distance;
      if (length <= 0 || distance == exit.distance) {
        return length <= 0 ? -1 : exit.face;
      }
    }
  }

 private:
  transport::MeshTables tables_;
  transport::MeshView view_;
};

/// Halton's sequence.
double radical_inverse(int index, int base) {
  double sum = 0;
  for (double scale = 1.0 / base; index > 0; index /= base, scale /= base) {
    sum += index % base * scale;
  }
  return sum;
}

class Tracer {
 public:
  explicit Tracer(const Lattice& lattice) : lattice_(lattice), materials_(lattice.types) {
    for (const model::MeshType& type : lattice.types) {
      walkers_.emplace_back(type);
    }
    double volume = 0;
    for (const model::Mesh& mesh : lattice.meshes) {
      const model::MeshShape& shape = lattice.types[mesh.type].shape;
      volumes_so_far_.push_back(volume += shape.three_dimensional() ? shape.height : 1);
    }
  }

  int regions() const { return static_cast<int>(materials_.all().size()); }

  /// Adds the ray of that number, unless its start lies outside a hexagon.
  void trace(int number, Rays& rays) const {
    int mesh =
        static_cast<int>(std::ranges::upper_bound(volumes_so_far_, radical_inverse(number, 11) *
                                                                       volumes_so_far_.back()) -
                         volumes_so_far_.begin());
    const model::MeshShape& shape = shape_of(mesh);
    const model::Point point{(radical_inverse(number, 5) - 0.5) * shape.pitch,
                             (radical_inverse(number, 7) - 0.5) * shape.depth()};
    if (!shape.contains(point)) {
      return;
    }
    const double up = 2 * radical_inverse(number, 2) - 1;
    const double level = std::sqrt(1 - up * up);
    // The shift keeps a ray from running along a lattice's rows.
    const double azimuth = 2 * std::numbers::pi * radical_inverse(number, 3) + 0.1;
    Ray ray{{point.x, point.y, (radical_inverse(number, 13) - 0.5) * shape.height},
            {level * std::cos(azimuth), level * std::sin(azimuth), up}};

    RaySpan span{.first = static_cast<int>(rays.segments.size())};
    follow(ray, mesh, forgetting_length, rays.segments);
    span.first_counted = static_cast<int>(rays.segments.size());
    follow(ray, mesh, counted_length, rays.segments);
    span.end = static_cast<int>(rays.segments.size());
    rays.spans.push_back(span);
  }

  /// By region.
  std::vector<std::vector<int>> meshes_with_each() const {
    std::vector<std::vector<int>> meshes(regions());
    for (int mesh = 0; mesh < std::ssize(lattice_.meshes); ++mesh) {
      for (const int region : materials_.numbers(lattice_.meshes[mesh].type)) {
        meshes[region].push_back(mesh);
      }
    }
    return meshes;
  }

  /// Adds lines through those meshes, of which only the region's segments count. Lines that enter
  /// by the cosine law fill a mesh evenly, and so do the same lines backwards (Cauchy). It gives up
  /// after about `most_segments`.
  void aim_at(int region, const std::vector<int>& meshes, std::size_t most_segments,
              std::vector<Segment>& segments, std::vector<RaySpan>& spans) const {
    std::vector<std::pair<int, int>> faces;
    std::vector<double> areas_so_far;
    double area = 0;
    for (const int mesh : meshes) {
      for (int face = 0; face < shape_of(mesh).faces(); ++face) {
        faces.emplace_back(mesh, face);
        areas_so_far.push_back(area += shape_of(mesh).face_area(face));
      }
    }
    transport::RandomStream random(0, region);
    const std::size_t enough = spans.size() + least_crossings;
    for (std::size_t spent = 0; spans.size() < enough && spent < most_segments;) {
      const auto chosen = std::ranges::lower_bound(areas_so_far, random.uniform() * area);
      const auto [mesh, face] = faces[chosen - areas_so_far.begin()];
      const Ray ray = transport::sample_entry(shape_of(mesh), face, 0, random).ray();
      spent += 1 + add_backwards(ray, mesh, region, segments, spans);
    }
  }

 private:
  /// Keeps the line if it meets the region within its first mesh. Returns the segments traced.
  std::size_t add_backwards(Ray ray, int mesh, int region, std::vector<Segment>& segments,
                            std::vector<RaySpan>& spans) const {
    std::vector<Segment> line;
    double length = HUGE_VAL;
    const int face = cross(ray, mesh, length, 0, line);
    const std::size_t within = line.size();
    if (std::ranges::count(line, region, &Segment::region) == 0) {
      return within;
    }
    pass(face, ray, mesh);
    follow(ray, mesh, forgetting_length, line);
    const auto first = static_cast<int>(segments.size());
    segments.insert(segments.end(), line.rbegin(), line.rend());
    for (auto index = static_cast<int>(segments.size() - within); index < segments.size();
         ++index) {
      if (segments[index].region == region) {
        spans.push_back({first, index, index + 1});
      }
    }
    return line.size();
  }

  const model::MeshShape& shape_of(int mesh) const {
    return lattice_.types[lattice_.meshes[mesh].type].shape;
  }

  /// As Walker::cross. Segments of one region are joined from the `first` on.
  int cross(Ray& ray, int mesh, double& length, std::size_t first,
            std::vector<Segment>& segments) const {
    const int type = lattice_.meshes[mesh].type;
    return walkers_[type].cross(ray, length, [&](int material, double distance) {
      const int region = materials_.numbers(type)[material];
      if (segments.size() == first || segments.back().region != region) {
        segments.push_back({0, region});
      }
      segments.back().length += static_cast<float>(distance);
    });
  }

  void follow(Ray& ray, int& mesh, double length, std::vector<Segment>& segments) const {
    const std::size_t first = segments.size();
    while (true) {
      const int face = cross(ray, mesh, length, first, segments);
      if (face < 0) {
        return;
      }
      pass(face, ray, mesh);
    }
  }

  void pass(int face, Ray& ray, int& mesh) const {
    const model::MeshShape& shape = shape_of(mesh);
    const transport::Gate gate = transport::gate_of(lattice_.meshes, shape, mesh, face);
    const double up = face < shape.sides ? 0 : (face == shape.top() ? 1 : -1);
    auto& [position, direction] = ray;
    if (gate.kind != model::Link::Kind::neighbour) {
      transport::RandomStream unused{0, 0};
      direction = transport::turned_back(model::Link::Kind::reflective, direction,
                                         {gate.normal.x, gate.normal.y, up}, unused);
      return;
    }
    mesh = gate.mesh;
    position = transport::moved({position.x - shape.width(face) * gate.normal.x,
                                 position.y - shape.width(face) * gate.normal.y,
                                 up == 0 ? position.z : -up * shape_of(mesh).height / 2},
                                shape, gate.motion);
    direction = moved(direction, shape, gate.motion);
  }

  const Lattice& lattice_;
  transport::CoreMaterials materials_;
  std::deque<Walker> walkers_;
  std::vector<double> volumes_so_far_;  ///< by mesh, over their common area
};

RaySample sample_of(const Rays& rays, int count, int regions) {
  RaySample sample{count, std::vector<double>(regions)};
  for (const RaySpan& span : std::span(rays.spans).first(count)) {
    for (int index = span.first_counted; index < span.end; ++index) {
      sample.lengths[rays.segments[index].region] += rays.segments[index].length;
    }
  }
  return sample;
}

std::vector<int> crossings_of(const Rays& rays, int regions) {
  std::vector<int> crossings(regions);
  for (const Segment& segment : rays.segments) {
    ++crossings[segment.region];
  }
  return crossings;
}

bool is_thorough(const Rays& rays, int regions) {
  std::vector<int> crossings = crossings_of(rays, regions);
  std::erase(crossings, 0);
  // A tiny region must not have all the time, so each gets what a ring of a pin needs.
  const std::size_t most_segments =
      std::clamp(8 * least_crossings * regions, 1'500'000, 24'000'000);
  return rays.segments.size() >= most_segments ||
         (rays.segments.size() >= least_segments && std::ranges::min(crossings) >= least_crossings);
}

/// Rays from anywhere seldom meet a region that only few meshes have. Those that aim at such
/// regions at most double the segments.
std::vector<RaySpan> aim_at_rare_regions(const Tracer& tracer, std::size_t mesh_count, Rays& rays) {
  const std::vector<int> crossings = crossings_of(rays, tracer.regions());
  const std::vector<std::vector<int>> meshes = tracer.meshes_with_each();
  std::vector<int> rare;
  for (int region = 0; region < tracer.regions(); ++region) {
    if (crossings[region] < least_crossings && !meshes[region].empty() &&
        rarity * meshes[region].size() < mesh_count) {
      rare.push_back(region);
    }
  }
  const std::size_t segments = rays.segments.size();
  std::vector<RaySpan> spans;
  for (const int region : rare) {
    tracer.aim_at(region, meshes[region], segments / rare.size(), rays.segments, spans);
  }
  return spans;
}

}  // namespace

Rays trace_rays(const Lattice& lattice) {
  const Tracer tracer(lattice);
  Rays rays;
  int number = 1;
  // In a single material the flux is the same along any ray. Wide bodies give few segments a ray.
  const int most =
      tracer.regions() > 1 ? std::max(1 << 15, 256 * tracer.regions()) : 4 * share_of_few;
  for (int end = 4 * share_of_few; end <= most; end += end / 2) {
    for (; number < end; ++number) {
      tracer.trace(number, rays);
    }
    if (is_thorough(rays, tracer.regions())) {
      break;
    }
  }
  const auto count = static_cast<int>(rays.spans.size());
  rays.volumes = sample_of(rays, count, tracer.regions()).lengths;

  const std::vector<RaySpan> aimed = aim_at_rare_regions(tracer, lattice.meshes.size(), rays);
  std::vector<RaySpan> among_few;
  for (std::size_t index = 0; index < aimed.size(); ++index) {
    (index % share_of_few == 0 ? among_few : rays.spans).push_back(aimed[index]);
  }
  rays.spans.insert(rays.spans.begin(), among_few.begin(), among_few.end());
  const auto few = static_cast<int>(count / share_of_few + among_few.size());
  rays.few = sample_of(rays, few, tracer.regions());
  rays.all = sample_of(rays, static_cast<int>(rays.spans.size()), tracer.regions());
  return rays;
}

std::vector<double> areas_in(const model::MeshType& type) {
  // A coating of 10 µm is then right to 0.5%, and a pellet to 1e-5.
  constexpr double spacing = 2e-4;
  const double depth = type.shape.depth();
  const auto lines = static_cast<int>(std::clamp(depth / spacing, 4e3, 2e5));
  const Walker walker(type);
  std::vector<double> areas(type.materials.size());
  for (int line = 0; line < lines; ++line) {
    for (const double east : {1, -1}) {
      Ray ray{{0, ((line + 0.5) / lines - 0.5) * depth, 0}, {east, 0, 0}};
      double length = HUGE_VAL;
      walker.cross(ray, length, [&](int material, double distance) {
        areas[material] += distance * depth / lines;
      });
    }
  }
  return areas;
}

}  // namespace cometune::nuclides
