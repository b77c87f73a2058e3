#include "cometune/solver/meshing/grouping.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "cometune/solver/meshing/arrays.hpp"
#include "cometune/solver/meshing/block_types.hpp"
#include "cometune/solver/meshing/needless_void.hpp"
#include "cometune/solver/meshing/parts.hpp"
#include "cometune/solver/model/geometry/region.hpp"

namespace cometune::meshing {

using model::Link;
using model::Mesh;

namespace {

/// A cell's fissions are known far better than the count's, which gives the neutrons of a fission.
std::vector<double> production_by_fissions(const model::Problem& cells,
                                           const results::Rates& counted,
                                           const std::vector<double>& fissions) {
  const std::vector<double> known = sums_by_mesh(cells, sums_by_pin(cells, fissions));
  const std::vector<double> seen = sums_by_mesh(cells, sums_by_pin(cells, counted.fissions));
  const double all_seen = std::reduce(seen.begin(), seen.end());
  std::vector<double> production = counted.production;
  const double usual = all_seen > 0 ? counted.balance.production / all_seen : 1;
  for (std::size_t cell = 0; cell < production.size(); ++cell) {
    if (known[cell] > 0) {
      production[cell] = known[cell] * (seen[cell] > 0 ? production[cell] / seen[cell] : usual);
    }
  }
  return production;
}

}  // namespace

Grouping::Grouping(const model::Problem& cells, double widest)
    : cells_(cells), grouped_(cells), blocks_(cells.meshes.size()) {
  std::iota(blocks_.begin(), blocks_.end(), 0);
  if (cells.may_join_meshes()) {
    if (const BlockGrid grid = best_block_grid(cells, widest); grid.across > 1) {
      join_blocks(grid);
      link_blocks(grid);
    }
  }
  if (!cells.keeps_faces && !cells.has_walls() && !cells.has_turning_links()) {
    drop_needless_void();
  }
}

void Grouping::join_blocks(const BlockGrid& grid) {
  across_ = grid.across;
  const double pitch = cells_.types.front().shape.pitch;
  const std::vector<std::size_t> firsts = first_pins(cells_);
  block_pins_.resize(firsts.back());
  BlockTypes types(cells_, across_);
  grouped_.meshes.clear();
  for (const auto& [key, cells] : grid.blocks_of(cells_)) {
    const BlockTypes::Block& block = types.block_of(cells);
    const auto [layer, row, column] = key;
    Mesh mesh{block.type, block.turns, layer, row, column};
    for (GridCell place{0, across_}; place.index < cells.size(); ++place.index) {
      if (const int cell = cells[place.index]; cell >= 0) {
        blocks_[cell] = static_cast<int>(grouped_.meshes.size());
        std::ranges::copy(block.pins[place.index], block_pins_.data() + firsts[cell]);
        mesh.centre = cells_.meshes[cell].centre - pitch * place.centre();
        mesh.z = cells_.meshes[cell].z;
        mesh.copies = cells_.meshes[cell].copies;
      }
    }
    grouped_.meshes.push_back(mesh);
  }
  grouped_.types = std::move(types.types);
}

/// A face that reaches beyond the map has no cell, and stays vacuum.
void Grouping::link_blocks(const BlockGrid& grid) {
  const int faces = cells_.types.front().shape.faces();
  for (std::size_t cell = 0; cell < blocks_.size(); ++cell) {
    const Mesh& mesh = cells_.meshes[cell];
    const int row = (mesh.row - grid.first_row) % across_;
    const int column = (mesh.column - grid.first_column) % across_;
    const std::array is_outer{column == across_ - 1, row == 0, column == 0,
                              row == across_ - 1,    true,     true};
    for (int face = 0; face < faces; ++face) {
      if (Link link = mesh.links[face]; is_outer[face]) {
        link.mesh = link.passes() ? blocks_[link.mesh] : -1;
        grouped_.meshes[blocks_[cell]].links[face] = link;
      }
    }
  }
}

void Grouping::drop_needless_void() {
  const std::vector<bool> needless = find_needless_void(grouped_);
  if (std::ranges::count(needless, true) == 0) {
    return;
  }
  const std::vector<Mesh> meshes = std::exchange(grouped_.meshes, {});
  std::vector<model::MeshType> types = std::exchange(grouped_.types, {});
  std::vector<int> numbers(meshes.size(), -1);
  std::map<int, int> type_numbers;
  for (std::size_t index = 0; index < meshes.size(); ++index) {
    if (!needless[index]) {
      numbers[index] = static_cast<int>(grouped_.meshes.size());
      Mesh& mesh = grouped_.meshes.emplace_back(meshes[index]);
      if (type_numbers.try_emplace(mesh.type, grouped_.types.size()).second) {
        grouped_.types.push_back(std::move(types[mesh.type]));
      }
      mesh.type = type_numbers[mesh.type];
    }
  }
  for (Mesh& mesh : grouped_.meshes) {
    for (Link& link : mesh.links) {
      if (link.passes()) {
        link.mesh = numbers[link.mesh];
        link = link.mesh < 0 ? Link() : link;
      }
    }
  }
  std::ranges::transform(blocks_, blocks_.begin(), [&](int block) { return numbers[block]; });
}

std::vector<double> Grouping::split_slices(const std::vector<double>& values) const {
  if (across_ == 1) {
    return values;
  }
  const std::vector<std::size_t> firsts = first_slices(grouped_);
  std::vector<double> split;
  const int* pins = block_pins_.data();
  for (std::size_t cell = 0; cell < blocks_.size(); ++cell) {
    const model::Slicing own = cells_.types[cells_.meshes[cell].type].slicing();
    for (int index = 0; index < own.count(); ++index) {
      const std::size_t stride = grouped_.types[grouped_.meshes[blocks_[cell]].type].pins.size();
      split.push_back(
          values[firsts[blocks_[cell]] + index / own.pins * stride + pins[index % own.pins]]);
    }
    pins += own.pins;
  }
  return split;
}

std::vector<double> Grouping::split_pins(const std::vector<double>& values,
                                         std::size_t width) const {
  if (across_ == 1 || values.empty()) {
    return values;
  }
  const std::vector<std::size_t> firsts = first_pins(grouped_);
  std::vector<double> split;
  const int* pin = block_pins_.data();
  for (std::size_t cell = 0; cell < blocks_.size(); ++cell) {
    for (const int* end = pin + cells_.types[cells_.meshes[cell].type].pins.size(); pin != end;
         ++pin) {
      const double* first = &values[(firsts[blocks_[cell]] + *pin) * width];
      split.insert(split.end(), first, first + width);
    }
  }
  return split;
}

void Grouping::scale_to(const std::vector<double>& totals, std::vector<double>& values) const {
  const std::size_t width = values.size() / blocks_.size();
  const auto for_each_kept = [&](auto&& use) {
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (const int block = blocks_[index / width]; block >= 0) {
        use(values[index], block * width + index % width);
      }
    }
  };
  std::vector<double> sums(totals.size());
  std::vector<double> counts(totals.size());
  for_each_kept([&](double value, std::size_t total) {
    sums[total] += value;
    ++counts[total];
  });
  // Where the count saw nothing, the cells get equal shares.
  for_each_kept([&](double& value, std::size_t total) {
    value = totals[total] * (sums[total] > 0 ? value / sums[total] : 1 / counts[total]);
  });
}

results::Rates Grouping::source_of(const results::Rates& grouped) const {
  results::Rates source{.fissions = split_slices(grouped.fissions)};
  source.production = sums_by_mesh(cells_, sums_by_pin(cells_, source.fissions));
  scale_to(grouped.production, source.production);
  return source;
}

void Grouping::level_blocks(const results::Rates& grouped, results::Rates& counted) const {
  const std::size_t groups = cells_.groups;
  const std::size_t faces = cells_.types.front().shape.faces();
  const int in_a_block = across_ * across_;
  std::vector<int> members(grouped_.meshes.size());
  std::vector<double> absorption(members.size());
  std::vector<double> flux(grouped.flux.size());
  for (std::size_t cell = 0; cell < blocks_.size(); ++cell) {
    if (const int block = blocks_[cell]; block >= 0) {
      ++members[block];
      absorption[block] += counted.absorption[cell];
      for (std::size_t group = 0; group < groups; ++group) {
        flux[block * groups + group] += counted.flux[cell * groups + group] / in_a_block;
      }
    }
  }
  for (std::size_t index = 0; index < counted.flux.size(); ++index) {
    const std::size_t cell = index / groups;
    const std::size_t group = index % groups;
    const int block = blocks_[cell];
    if (block < 0) {
      continue;
    }
    // The flux of a block that reaches beyond the map includes that of its void.
    const bool is_whole = members[block] == in_a_block;
    const double known =
        is_whole ? grouped.flux[block * groups + group] : grouped.absorption[block];
    const double seen = is_whole ? flux[block * groups + group] : absorption[block];
    if (seen > 0) {
      counted.flux[index] *= known / seen;
      for (std::size_t face = 0; face < faces; ++face) {
        counted.incoming[(cell * faces + face) * groups + group] *= known / seen;
      }
    } else if (is_whole) {
      counted.flux[index] = known;
    }
  }
}

results::Rates Grouping::split(const results::Rates& grouped, results::Rates counted) const {
  level_blocks(grouped, counted);
  std::vector<double> fissions = split_slices(grouped.fissions);
  results::Rates rates{.balance = grouped.balance,
                       .production = production_by_fissions(cells_, counted, fissions),
                       .absorption = std::move(counted.absorption),
                       .flux = std::move(counted.flux),
                       .incoming = std::move(counted.incoming),
                       .fissions = std::move(fissions),
                       .pin_absorption = split_pins(grouped.pin_absorption),
                       .pin_production = split_pins(grouped.pin_production),
                       .pin_track_length = split_pins(grouped.pin_track_length, cells_.groups)};
  scale_to(grouped.production, rates.production);
  scale_to(grouped.absorption, rates.absorption);
  if (across_ == 1) {
    scale_to(grouped.incoming, rates.incoming);
  }
  return rates;
}

/// The pins of a cell are taken to share their noise, which therefore adds linearly.
results::PowerNoise Grouping::split(const results::PowerNoise& noise,
                                    const results::Rates& grouped) const {
  results::PowerNoise split{.pins = split_pins(noise.pins)};
  if (across_ == 1) {
    split.meshes.assign(blocks_.size(), 1);
    scale_to(noise.meshes, split.meshes);
    return split;
  }
  const std::vector<double> fissions = split_pins(sums_by_pin(grouped_, grouped.fissions));
  split.meshes = quotients(sums_by_mesh(cells_, products(fissions, split.pins)),
                           sums_by_mesh(cells_, fissions));
  return split;
}

}  // namespace cometune::meshing
