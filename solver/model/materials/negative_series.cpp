#include "cometune/solver/model/materials/negative_series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "cometune/solver/model/materials/discrete_angles.hpp"
#include "cometune/solver/model/materials/legendre.hpp"

namespace cometune::model {
namespace {

// Relative errors of k.
constexpr double negligible_error = 50e-5;
constexpr double unacceptable_error = 500e-5;

/// The mean weight over the mean size of the weights, at the end of a neutron's life. Noise grows
/// as its inverse square, and faster once few lives outlast the rest.
constexpr double least_mean_sign = 0.5;

/// The life of a neutron in one material, from which it may also escape.
struct Life {
  double collisions = 0;
  double misfit = 0;  ///< Δ, the mean over its collisions
  double leakage = 0;
  double mean_sign = 0;

  /// In a medium of buckling B², D = 1 / (3 σ₁ (1 + 4 B² / (15 σ₁ σ₂) + …)), with σₗ = Σt − Σsₗ.
  /// So moments that change Σt / σ₂ by Δ change k by 0.8 L² Δ / N, for a leakage L and N
  /// collisions. S32 solutions of bare slabs give about 0.5 for the factor, and each further
  /// degree a third of the weight.
  double error_of_angles(double least_leakage = 0) const {
    return 0.5 * std::pow(std::max(leakage, least_leakage), 2) * misfit / collisions;
  }

  /// The share of the collisions that come after `most_growth`. A neutron that survives each with
  /// the chance c, and grows by g in it, has a mean sign of (1 − c) / (1 − c / g).
  double share_past_most_growth() const {
    const double survival = 1 - 1 / collisions;
    const double shrinking = (1 - (1 - survival) / mean_sign) / survival;  // 1 / g
    return shrinking > 0 && shrinking < 1
               ? std::pow(survival, -std::log(most_growth) / std::log(shrinking))
               : 0;
  }
};

/// What the two ways of scattering do to one material.
class SeriesAndAngles {
 public:
  explicit SeriesAndAngles(const Material& material)
      : material_(material),
        groups_(material.groups()),
        misfits_(groups_),
        growths_(material.scatter[0].size(), 1) {
    for (int from = 0; from < groups_; ++from) {
      add_row(from);
    }
  }

  /// The mean over the groups in which a life may start. `escape` is in 1/cm.
  Life life(double escape) const {
    constexpr int sweeps = 20;
    std::vector<Life> lives(groups_);
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (int group = groups_ - 1; group >= 0; --group) {
        lives[group] = from_group(group, escape, lives);
      }
    }
    Life mean;
    for (int group = 0; group < groups_; ++group) {
      const double share = material_.fissions() ? material_.spectrum(0)[group] : 1.0 / groups_;
      mean.collisions += share * lives[group].collisions;
      mean.misfit += share * lives[group].misfit;
      mean.leakage += share * lives[group].leakage;
      mean.mean_sign += share * lives[group].mean_sign;
    }
    mean.collisions = std::max(mean.collisions, 1.0);
    mean.misfit /= mean.collisions;
    return mean;
  }

 private:
  void add_row(int from) {
    const int order = static_cast<int>(material_.scatter.size()) - 1;
    std::vector<double> spurious(order + 4);  // moments of the angles, beyond those of the series
    for (int to = 0; to < groups_; ++to) {
      const std::vector<double> moments = material_.moments(from, to);
      if (!may_go_negative(moments)) {
        continue;
      }
      const double size = absolute_integral(moments);
      if (size <= moments[0] * (1 + 1e-9)) {
        continue;
      }
      for (const DiscreteAngle& angle : discrete_angles(moments)) {
        growths_[from * groups_ + to] = size / moments[0];
        for_each_legendre(order + 3, angle.cosine, [&](int degree, double value) {
          spurious[degree] += moments[0] * angle.share * value;
        });
      }
    }
    for (int degree = order + 1; degree < spurious.size() && material_.total[from] > 0; ++degree) {
      const double part = std::min(spurious[degree] / material_.total[from], 0.9);
      misfits_[from] += std::fabs(part / (1 - part)) * std::pow(3, 2 - degree);
    }
  }

  /// One step of Gauss–Seidel. Here `misfit` is still the sum over the collisions.
  Life from_group(int from, double escape, const std::vector<Life>& lives) const {
    const double total = material_.total[from];
    Life life{total, total * misfits_[from], escape, total + escape};
    for (int to = 0; to < groups_; ++to) {
      const double transfer = material_.scatter[0][from * groups_ + to];
      life.mean_sign -= transfer;
      if (to != from) {
        life.collisions += transfer * lives[to].collisions;
        life.misfit += transfer * lives[to].misfit;
        life.leakage += transfer * lives[to].leakage;
        life.mean_sign += transfer / growths_[from * groups_ + to] * lives[to].mean_sign;
      }
    }
    // The floor ends the life of a neutron that nothing removes.
    const auto removal = [&](double stays) { return std::max(total + escape - stays, 1e-9); };
    const double stays = material_.scatter[0][from * groups_ + from];
    life.collisions /= removal(stays);
    life.misfit /= removal(stays);
    life.leakage /= removal(stays);
    life.mean_sign /= removal(stays / growths_[from * groups_ + from]);
    return life;
  }

  const Material& material_;
  int groups_;
  std::vector<double> misfits_;  ///< Δ, by group
  std::vector<double> growths_;  ///< of the weights' size under the series, by transfer
};

/// Wigner's rational approximation, 1 / mean chord = surface / (4 · volume).
class Escape {
 public:
  /// `lost_in` gives the share of the neutrons that do not come back from a neighbouring mesh.
  template <class LostIn>
  void add(const MeshShape& shape, const Mesh& mesh, LostIn lost_in) {
    volume_ += shape.area() * (shape.three_dimensional() ? shape.height : 1);
    for (int face = 0; face < shape.faces(); ++face) {
      const Link& link = mesh.links[face];
      surface_ += link.lost_share() * shape.face_area(face);
      if (link.passes()) {
        surface_ += lost_in(link.mesh) * shape.face_area(face);
      }
    }
  }

  void add(const MeshShape& shape, const Mesh& mesh) {
    add(shape, mesh, [](int /*neighbour*/) { return 0; });
  }

  double per_cm() const { return surface_ / (4 * volume_); }

 private:
  double surface_ = 0;
  double volume_ = 0;
};

/// One less the albedo of a half-space, which diffusion theory puts at 4 √(Σa / 3Σt), as a mean
/// over the groups. Fuel returns neutrons for those that it takes.
double blackness(const Material& material) {
  double sum = 0;
  for (int group = 0; group < material.groups() && !material.fissions(); ++group) {
    if (material.absorption[group] > 0) {
      sum += std::min(1.0, 4 * std::sqrt(material.absorption[group] / (3 * material.total[group])));
    }
  }
  return sum / material.groups();
}

Escape escape_from_core(const Problem& problem) {
  Escape escape;
  for (const Mesh& mesh : problem.meshes) {
    escape.add(problem.types[mesh.type].shape, mesh);
  }
  return escape;
}

/// From the core, and from the meshes that hold a material into the absorbers of those that do not.
Escape escape_from(const std::string& name, const Problem& problem) {
  std::vector<bool> holds;
  std::vector<double> lost;
  for (const MeshType& type : problem.types) {
    holds.push_back(std::ranges::count(type.materials, name, &Material::name) > 0);
    lost.push_back(0);
    for (const Material& material : type.materials) {
      lost.back() = holds.back() ? 0 : std::max(lost.back(), blackness(material));
    }
  }
  Escape escape;
  for (const Mesh& mesh : problem.meshes) {
    escape.add(problem.types[mesh.type].shape, mesh, [&](int neighbour) {
      return holds[mesh.type] ? lost[problem.meshes[neighbour].type] : 0;
    });
  }
  return escape;
}

/// What holds for a material in every mesh.
struct Findings {
  Findings(const Material& material, const Escape& from_core, const Problem& problem)
      : ways(material),
        in_core(ways.life(from_core.per_cm())),
        error_of_angles(ways.life(escape_from(material.name, problem).per_cm()).error_of_angles()) {
  }

  SeriesAndAngles ways;
  Life in_core;
  double error_of_angles;
};

bool is_infinite_medium(const Problem& problem, const Escape& from_core) {
  return from_core.per_cm() == 0 && !problem.has_walls() && problem.types.size() == 1 &&
         problem.types.front().materials.size() == 1;
}

/// The share of the neutrons that are not absorbed in the best fuel, at most: 1 − k / η, where η is
/// the highest νΣf / Σa of any material and group.
double most_leakage(const Problem& problem, double k) {
  double yield = k;
  for (const MeshType& type : problem.types) {
    for (const Material& material : type.materials) {
      for (int group = 0; group < material.groups(); ++group) {
        if (material.absorption[group] > 0) {
          yield = std::max(yield, material.nu_fission[group] / material.absorption[group]);
        }
      }
    }
  }
  return 1 - k / yield;
}

void report_error_of_angles(const Material& material, double error, Tracking tracking,
                            const Entry& source, Problem& problem) {
  if (error <= negligible_error) {
    return;
  }
  const std::string fault = fmt::format(
      "the Legendre series of material {} is so negative that it cannot be followed this far, and "
      "positive angles in its place may move k by about {:.0f} pcm; give more orders, or {}",
      quote(material.name), 10 * std::round(1e4 * error),
      tracking == Tracking::within_meshes ? "use smaller meshes" : "solve it on small meshes");
  if (error > unacceptable_error) {
    source.fail(fault);
  }
  problem.warnings.push_back(source.located(fault));
}

}  // namespace

void choose_for_negative_series(Problem& problem, Tracking tracking, const Entry& source) {
  const Escape from_core = escape_from_core(problem);
  // Neutrons also leak from a material into any others, which the core's surface omits.
  const double least_leakage = is_infinite_medium(problem, from_core) ? 0 : 0.5;
  std::map<std::string, Findings> by_name;
  std::set<std::string> reported;
  for (MeshType& type : problem.types) {
    Escape from_mesh;
    from_mesh.add(type.shape, Mesh{});  // with vacuum all round
    for (Material& material : type.materials) {
      if (material.scatter.size() == 1) {
        continue;
      }
      const Findings& found =
          by_name.try_emplace(material.name, material, from_core, problem).first->second;
      const bool matters = found.in_core.error_of_angles(least_leakage) > negligible_error;
      material.signed_through_core = matters && found.in_core.mean_sign >= least_mean_sign;
      material.signed_series =
          tracking == Tracking::through_core
              ? material.signed_through_core
              : matters && found.ways.life(from_mesh.per_cm()).mean_sign >= least_mean_sign;
      const double by_angles =
          material.signed_through_core ? found.in_core.share_past_most_growth() : 1;
      problem.error_of_angles =
          std::max(problem.error_of_angles, by_angles * found.error_of_angles);
      if (matters && !material.signed_series && reported.insert(material.name).second) {
        report_error_of_angles(material, found.error_of_angles, tracking, source, problem);
      }
    }
  }
}

Problem tracked_through_core(Problem problem) {
  for (MeshType& type : problem.types) {
    for (Material& material : type.materials) {
      material.signed_series = material.signed_through_core;
    }
  }
  return problem;
}

Problem tracked_through_core(Problem problem, double k) {
  // A pilot's k is good to a percent or two.
  const double leakage = most_leakage(problem, 0.98 * k);
  const double escape = escape_from_core(problem).per_cm();
  for (MeshType& type : problem.types) {
    for (Material& material : type.materials) {
      if (!material.signed_through_core) {
        continue;
      }
      Life life = SeriesAndAngles(material).life(escape);
      life.leakage = leakage;
      if (life.error_of_angles() <= negligible_error) {
        material.signed_through_core = false;
        problem.error_of_angles = std::max(problem.error_of_angles, life.error_of_angles());
      }
    }
  }
  return tracked_through_core(std::move(problem));
}

}  // namespace cometune::model
