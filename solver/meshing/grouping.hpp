#pragma once

#include <vector>

#include "cometune/solver/meshing/block_grid.hpp"
#include "cometune/solver/results/rates.hpp"

namespace cometune::meshing {

/// Joins narrow meshes, here called cells, into blocks, and drops needless void. A block keeps the
/// pins of its cells apart. Their fluxes and currents would make its response tens of times as
/// large, so those come from a short count by Monte Carlo, as do the void's.
class Grouping {
 public:
  /// The problem must outlive this. No block is wider than `widest` cm.
  Grouping(const model::Problem& cells, double widest);

  const model::Problem& grouped_problem() const { return grouped_; }
  bool changes_anything() const {
    return across_ > 1 || grouped_.meshes.size() < cells_.meshes.size();
  }

  /// The fissions of the cells, and a production that follows them: enough to start the count.
  results::Rates source_of(const results::Rates& grouped) const;
  /// `counted` is by cell. It shares out each block's reactions, fluxes and currents.
  results::Rates split(const results::Rates& grouped, results::Rates counted) const;
  results::PowerNoise split(const results::PowerNoise& noise, const results::Rates& grouped) const;
  /// Of values that go as `Rates::fissions`.
  std::vector<double> split_slices(const std::vector<double>& values) const;

 private:
  void join_blocks(const BlockGrid& grid);
  void link_blocks(const BlockGrid& grid);
  void drop_needless_void();

  std::vector<double> split_pins(const std::vector<double>& values, std::size_t width = 1) const;
  /// Gives the counted fluxes and currents in each block the level that COMET found there.
  void level_blocks(const results::Rates& grouped, results::Rates& counted) const;
  /// Scales values by cell so that those of each block add up to its total.
  void scale_to(const std::vector<double>& totals, std::vector<double>& values) const;

  const model::Problem& cells_;
  model::Problem grouped_;
  int across_ = 1;
  std::vector<int> blocks_;      ///< by cell, its mesh in the grouped problem, or −1 if dropped
  std::vector<int> block_pins_;  ///< by pin of the cells, its number within its block
};

}  // namespace cometune::meshing
