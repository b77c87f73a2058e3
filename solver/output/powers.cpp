#include "cometune/solver/output/powers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <numeric>
#include <utility>

#include "cometune/solver/output/whole_pins.hpp"

namespace cometune::output {
namespace {

/// A slice with less than this part of the fullest one's fuel is too noisy to be named a peak.
constexpr double least_fullness = 0.1;

/// Drops the rounding error of adding up pitches, so that a centre reads 0.63 and not 0.6299….
double to_nanometre(double length) {
  return std::round(length * 1e7) / 1e7 + 0.0;
}

/// Heights from a mesh's centre. A 2-D mesh counts as 1 cm tall.
struct HeightRange {
  double bottom = 0;
  double top = 0;

  static HeightRange of(const model::MeshShape& shape) {
    const double height = shape.three_dimensional() ? shape.height : 1;
    return {-height / 2, height / 2};
  }

  double length() const { return std::max(0.0, top - bottom); }
  double middle() const { return (bottom + top) / 2; }

  HeightRange slice(int index, int count) const {
    return {bottom + length() * index / count, bottom + length() * (index + 1) / count};
  }
  HeightRange with_fuel(const model::PinPiece& piece) const {
    return {std::max(bottom, piece.bottom), std::min(top, piece.top)};
  }
};

/// The pieces of one pin, added up.
struct PinSum {
  double fissions = 0;
  double sigma = 0;  ///< added linearly, since neighbouring pieces share their noise
  double length = 0;

  void add(double rate, double noise, double whole_length) {
    fissions += rate;
    sigma += std::fabs(rate) * noise;
    length += whole_length;
  }
  double per_length(double value) const { return length > 0 ? value / length : 0; }
};

class PowerFinder {
 public:
  PowerFinder(const model::Problem& problem, const core::Rates& rates,
              const core::PowerNoise* noise)
      : problem_(problem),
        by_slice_(rates.fissions),
        noise_(noise),
        firsts_(first_pieces(problem)),
        total_(std::reduce(by_slice_.begin(), by_slice_.end())) {}

  Powers run() && {
    list_pins();
    find_pin_powers();
    find_mesh_powers();
    find_slice_powers();
    find_levels();
    return std::move(powers_);
  }

 private:
  /// One pin in one slice of one mesh.
  struct Slice {
    int pin = 0;
    int level = 0;  ///< among the mesh's slices
    std::size_t index = 0;
    HeightRange fuel;
    double thickness = 0;
  };

  template <class Use>
  void for_each_slice(Use&& use) const {
    int first_pin = 0;
    std::size_t index = 0;
    for (const model::Mesh& mesh : problem_.meshes) {
      const model::MeshType& type = problem_.types[mesh.type];
      const model::Slicing slicing = type.slicing();
      for (int level = 0; level < slicing.slices; ++level) {
        const HeightRange range = HeightRange::of(type.shape).slice(level, slicing.slices);
        for (int pin = 0; pin < slicing.pins; ++pin) {
          use(Slice{first_pin + pin, level, index++, range.with_fuel(type.pieces[pin]),
                    range.length()});
        }
      }
      first_pin += slicing.pins;
    }
  }

  double scale_for(double weight) const { return total_ == 0 ? 1 : weight / total_; }

  void list_pins() {
    const double* rates = by_slice_.data();
    for (int index = 0; index < problem_.meshes.size(); ++index) {
      const model::Mesh& mesh = problem_.meshes[index];
      const model::MeshType& type = problem_.types[mesh.type];
      for (int pin = 0; pin < type.pins.size(); ++pin) {
        const model::Point turned = model::Motion{mesh.turns}(type.shape, type.pins[pin]);
        const model::PinPiece& piece = type.pieces[pin];
        powers_.pins.push_back({.mesh = index,
                                .layer = mesh.layer,
                                .x = to_nanometre(mesh.centre.x + turned.x),
                                .y = to_nanometre(mesh.centre.y + turned.y),
                                .z = to_nanometre(mesh.z),
                                .share = piece.share,
                                .length = HeightRange::of(type.shape).with_fuel(piece).length()});
        pin_length_ += piece.share * powers_.pins.back().length;
      }
      rates = type.slicing().append_pin_sums(rates, powers_.fissions);
    }
  }

  void find_pin_powers() {
    std::vector<PinPower>& pins = powers_.pins;
    std::vector<PinSum> sums(pins.size());
    for (std::size_t pin = 0; pin < pins.size(); ++pin) {
      sums[firsts_[pin]].add(powers_.fissions[pin], noise_ != nullptr ? noise_->pins[pin] : 0,
                             pins[pin].share * pins[pin].length);
    }
    const double scale = scale_for(pin_length_);
    for (std::size_t pin = 0; pin < pins.size(); ++pin) {
      const PinSum& sum = sums[firsts_[pin]];
      pins[pin].power = scale * sum.per_length(sum.fissions);
      pins[pin].sigma = scale * sum.per_length(sum.sigma);
    }
  }

  void find_mesh_powers() {
    powers_.meshes.resize(problem_.meshes.size());
    for (std::size_t pin = 0; pin < powers_.pins.size(); ++pin) {
      powers_.meshes[powers_.pins[pin].mesh] += powers_.fissions[pin];
    }
    double fuelled_height = 0;
    for (std::size_t mesh = 0; mesh < problem_.meshes.size(); ++mesh) {
      const model::MeshType& type = problem_.types[problem_.meshes[mesh].type];
      const double height = HeightRange::of(type.shape).length();
      powers_.meshes[mesh] /= height;
      fuelled_height += type.pins.empty() ? 0 : height;
    }
    for (std::size_t mesh = 0; mesh < problem_.meshes.size(); ++mesh) {
      powers_.meshes[mesh] *= scale_for(fuelled_height);
      if (noise_ != nullptr) {
        powers_.mesh_sigmas.push_back(std::fabs(powers_.meshes[mesh]) * noise_->meshes[mesh]);
      }
    }
  }

  void find_slice_powers() {
    // Only cut pins need sums. Their pieces lie in one layer, so their slices match.
    std::map<std::pair<int, int>, PinSum> cut_pins;
    const bool has_noise = noise_ != nullptr && !noise_->slices.empty();
    const auto add = [&](const Slice& slice, PinSum& sum) {
      sum.add(by_slice_[slice.index], has_noise ? noise_->slices[slice.index] : 0,
              powers_.pins[slice.pin].share * slice.fuel.length());
    };
    const auto is_cut = [&](const Slice& slice) { return powers_.pins[slice.pin].share < 1; };
    const auto sum_of = [&](const Slice& slice) {
      if (is_cut(slice)) {
        return cut_pins.at({firsts_[slice.pin], slice.level});
      }
      PinSum sum;
      add(slice, sum);
      return sum;
    };
    for_each_slice([&](const Slice& slice) {
      if (is_cut(slice)) {
        add(slice, cut_pins[{firsts_[slice.pin], slice.level}]);
      }
    });
    double fullest = 0;
    for_each_slice([&](const Slice& slice) {
      fullest = std::max(fullest, sum_of(slice).length / slice.thickness);
    });

    const double scale = scale_for(pin_length_);
    powers_.highest.power = -HUGE_VAL;
    powers_.lowest.power = HUGE_VAL;
    powers_.slices.reserve(by_slice_.size());
    for_each_slice([&](const Slice& slice) {
      const PinSum sum = sum_of(slice);
      const double power = scale * sum.per_length(sum.fissions);
      const double sigma = scale * sum.per_length(sum.sigma);
      powers_.slices.push_back(power);
      if (has_noise) {
        powers_.slice_sigmas.push_back(sigma);
      }
      const auto keep_as = [&](PinPower& extreme) {
        extreme = powers_.pins[slice.pin];
        extreme.z = to_nanometre(extreme.z + slice.fuel.middle());
        extreme.power = power;
        extreme.sigma = sigma;
      };
      const bool counts = sum.length / slice.thickness >= least_fullness * fullest;
      if (counts && power > powers_.highest.power) {
        keep_as(powers_.highest);
      }
      if (counts && power < powers_.lowest.power) {
        keep_as(powers_.lowest);
      }
    });
  }

  void find_levels() {
    struct LevelSum {
      double z = 0;
      double thickness = 0;
      HeightRange fuel{HUGE_VAL, -HUGE_VAL};
      double fissions = 0;
    };
    std::vector<std::vector<LevelSum>> layers(problem_.meshes.back().layer + 1);
    for_each_slice([&](const Slice& slice) {
      const PinPower& pin = powers_.pins[slice.pin];
      std::vector<LevelSum>& levels = layers[pin.layer];
      levels.resize(std::max<std::size_t>(levels.size(), slice.level + 1));
      if (slice.fuel.length() > 0) {
        LevelSum& sum = levels[slice.level];
        sum = {
            pin.z,
            slice.thickness,
            {std::min(sum.fuel.bottom, slice.fuel.bottom), std::max(sum.fuel.top, slice.fuel.top)},
            sum.fissions + by_slice_[slice.index]};
      }
    });

    double fuelled_height = 0;
    double fullest = 0;
    std::vector<LevelSum> sums;
    for (const std::vector<LevelSum>& levels : layers) {
      std::ranges::copy_if(levels, std::back_inserter(sums),
                           [](const LevelSum& sum) { return sum.fuel.length() > 0; });
    }
    for (const LevelSum& sum : sums) {
      fuelled_height += sum.fuel.length();
      fullest = std::max(fullest, sum.fuel.length() / sum.thickness);
    }
    for (const LevelSum& sum : sums) {
      const double height = sum.fuel.length();
      const double power = scale_for(fuelled_height) * sum.fissions / height;
      powers_.levels.push_back({to_nanometre(sum.z + sum.fuel.middle()), height, power});
      if (height / sum.thickness >= least_fullness * fullest) {
        powers_.highest_level = std::max(powers_.highest_level, power);
      }
    }
  }

  const model::Problem& problem_;
  const std::vector<double>& by_slice_;
  const core::PowerNoise* noise_;
  std::vector<int> firsts_;
  double total_;
  double pin_length_ = 0;  ///< of all the fuel, as whole pins
  Powers powers_;
};

}  // namespace

Powers powers_of(const model::Problem& problem, const core::Rates& rates,
                 const core::PowerNoise* noise) {
  return PowerFinder(problem, rates, noise).run();
}

std::string pin_powers_csv(const Powers& powers, bool converged) {
  fmt::memory_buffer text;
  fmt::format_to(std::back_inserter(text), "mesh,layer,x,y,z,power{}\n",
                 converged ? "" : ",converged");
  for (const PinPower& pin : powers.pins) {
    fmt::format_to(std::back_inserter(text), "{},{},{},{},{},{}{}\n", pin.mesh, pin.layer, pin.x,
                   pin.y, pin.z, pin.power, converged ? "" : ",false");
  }
  return fmt::to_string(text);
}

}  // namespace cometune::output
