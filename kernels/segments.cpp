// Cutting and joining a group's segments: to fold maps into it, and to lengthen its blocks.

#include <algorithm>
#include <iterator>
#include <limits>
#include <numeric>
#include <set>

#include "cometune/kernels/grouping.hpp"

namespace cometune::kernels::grouping {
namespace {

/// Swaps rows with columns and `to` with `from`, so that what is written for rows serves both.
void flip(Group& group) {
  const std::size_t rows = group.row_sizes.size();
  const std::size_t columns = group.column_sizes.size();
  std::vector<Block> blocks(group.blocks.size());
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const Block& block = group.blocks[index];
    blocks[index % columns * rows + index / columns] = {block.offset, block.column_stride,
                                                        block.row_stride};
  }
  group.blocks = std::move(blocks);
  std::swap(group.row_sizes, group.column_sizes);
  std::swap(group.to, group.from);
}

/// A new row segment: `size` rows, starting `skip` rows into the old segment `source`.
struct Piece {
  std::size_t source = 0;
  std::int32_t skip = 0;
  std::int32_t size = 0;
};

void recut_rows(Group& group, const std::vector<Piece>& pieces) {
  const auto recut = [&](const std::vector<std::int64_t>& table) {
    std::vector<std::int64_t> result;
    for (std::size_t first = 0; first < table.size(); first += group.row_sizes.size()) {
      for (const Piece& piece : pieces) {
        const std::int64_t offset = table[first + piece.source];
        result.push_back(offset == none ? none : offset + piece.skip);
      }
    }
    return result;
  };
  group.to = recut(group.to);
  group.scales = recut(group.scales);
  std::vector<Block> blocks;
  group.row_sizes.clear();
  for (const Piece& piece : pieces) {
    group.row_sizes.push_back(piece.size);
    for (std::size_t column = 0; column < group.column_sizes.size(); ++column) {
      Block block = group.blocks[piece.source * group.column_sizes.size() + column];
      block.offset += piece.skip * block.row_stride;
      blocks.push_back(block);
    }
  }
  group.blocks = std::move(blocks);
}

/// Whether a row segment continues the one before it in the matrices and in every instance.
bool continues(const Group& group, std::size_t segment) {
  const std::int64_t size = group.row_sizes[segment - 1];
  const std::size_t columns = group.column_sizes.size();
  for (std::size_t column = 0; column < columns; ++column) {
    const Block& above = group.blocks[(segment - 1) * columns + column];
    const Block& block = group.blocks[segment * columns + column];
    if (block.row_stride != above.row_stride || block.column_stride != above.column_stride ||
        block.offset != above.offset + size * above.row_stride) {
      return false;
    }
  }
  for (const std::vector<std::int64_t>* table : {&group.to, &group.scales}) {
    for (std::size_t index = segment; index < table->size(); index += group.row_sizes.size()) {
      const std::int64_t above = (*table)[index - 1];
      if ((*table)[index] != (above == none ? none : above + size)) {
        return false;
      }
    }
  }
  return true;
}

void merge_rows(Group& group) {
  std::vector<Piece> pieces;
  for (std::size_t segment = 0; segment < group.row_sizes.size(); ++segment) {
    const std::int32_t size = group.row_sizes[segment];
    if (segment > 0 && pieces.back().size <= std::numeric_limits<std::int32_t>::max() - size &&
        continues(group, segment)) {
      pieces.back().size += size;
    } else {
      pieces.push_back({segment, 0, size});
    }
  }
  if (pieces.size() < group.row_sizes.size()) {
    recut_rows(group, pieces);
  }
}

std::vector<std::int64_t> column_ends(const Group& group) {
  std::vector<std::int64_t> ends(group.column_sizes.begin(), group.column_sizes.end());
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  return ends;
}

/// A diagonal transfer, seen from the products' side of its map.
struct Move {
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::int64_t target = 0;  ///< where `start` lies on the map's other side
  std::int64_t scales = none;
};

/// The map's transfers, sorted, if all are diagonal and disjoint on the products' side.
std::optional<std::vector<Move>> moves_of(const SparseMap& map, bool is_after,
                                          std::vector<double>& scales) {
  std::vector<std::optional<std::int64_t>> pattern_scales(map.patterns.size());
  std::vector<Move> moves;
  for (const Transfer& transfer : map.transfers) {
    const Pattern& pattern = map.patterns[transfer.pattern];
    std::optional<std::int64_t>& place = pattern_scales[transfer.pattern];
    if (!place) {
      if (!is_diagonal(pattern)) {
        return std::nullopt;
      }
      place = none;
      if (std::ranges::count(pattern.weights, 1.0) != pattern.rows) {
        place = std::ssize(scales);
        scales.insert(scales.end(), pattern.weights.begin(), pattern.weights.end());
      }
    }
    const std::int64_t start = is_after ? transfer.from : transfer.to;
    if (pattern.rows > 0) {
      moves.push_back(
          {start, start + pattern.rows, is_after ? transfer.to : transfer.from, *place});
    }
  }
  std::ranges::sort(moves, {}, &Move::start);
  std::set<std::int64_t> targets;
  for (std::size_t index = 0; index < moves.size(); ++index) {
    if ((index > 0 && moves[index].start < moves[index - 1].end) ||
        (is_after && !targets.insert(moves[index].target).second)) {
      return std::nullopt;
    }
  }
  return moves;
}

/// Sends the group's rows through the moves, first cutting segments that span several of them.
/// Fails if the pieces would be so short that a separate pass is faster.
bool move_rows(Group& group, const std::vector<Move>& moves, bool with_scales) {
  constexpr std::int64_t shortest_mean_piece = 16;
  const auto first_ending_after = [&](std::int64_t position) {
    return std::ranges::upper_bound(moves, position, {}, &Move::end);
  };
  std::vector<Piece> pieces;
  const std::size_t segments = group.row_sizes.size();
  for (std::size_t segment = 0; segment < segments; ++segment) {
    const std::int64_t size = group.row_sizes[segment];
    std::set<std::int64_t> cuts{0, size};
    for (std::size_t index = segment; index < group.to.size(); index += segments) {
      const std::int64_t to = group.to[index];
      for (auto move = first_ending_after(to); move != moves.end() && move->start < to + size;
           ++move) {
        cuts.insert({std::max<std::int64_t>(move->start - to, 0), std::min(move->end - to, size)});
      }
    }
    for (auto cut = cuts.begin(); *cut < size; ++cut) {
      pieces.push_back({segment, static_cast<std::int32_t>(*cut),
                        static_cast<std::int32_t>(*std::next(cut) - *cut)});
    }
  }
  if (pieces.size() > segments && std::ssize(pieces) * shortest_mean_piece > group.rows()) {
    return false;
  }
  recut_rows(group, pieces);
  for (std::int64_t& to : group.to) {
    const auto move = first_ending_after(to);
    const bool reached = move != moves.end() && move->start <= to;
    if (with_scales) {
      const bool scaled = reached && move->scales != none;
      group.scales.push_back(scaled ? move->scales + to - move->start : none);
    }
    to = reached ? move->target + to - move->start : none;
  }
  return true;
}

void fuse_before(Schedule& schedule) {
  std::vector<double> scales;
  const auto moves = moves_of(*schedule.before, false, scales);
  if (!moves || !scales.empty()) {
    return;
  }
  std::vector<Round> rounds = schedule.rounds;
  for (Round& round : rounds) {
    for (Group& group : round) {
      flip(group);
      // An input that the map leaves zero has no place in x to be read from.
      if (!move_rows(group, *moves, false) || std::ranges::count(group.to, none) > 0) {
        return;
      }
      flip(group);
    }
  }
  schedule.rounds = std::move(rounds);
  schedule.before.reset();
}

void fuse_after(Schedule& schedule) {
  std::vector<double> scales;
  const auto moves = moves_of(*schedule.after, true, scales);
  if (!moves) {
    return;
  }
  std::vector<Round> rounds = schedule.rounds;
  for (Round& round : rounds) {
    for (Group& group : round) {
      if (!move_rows(group, *moves, !scales.empty())) {
        return;
      }
    }
  }
  schedule.rounds = std::move(rounds);
  schedule.scales = std::move(scales);
  schedule.after.reset();
}

}  // namespace

void fuse_maps(Schedule& schedule) {
  if (schedule.before) {
    fuse_before(schedule);
  }
  if (schedule.after) {
    fuse_after(schedule);
  }
}

void merge_segments(Group& group) {
  merge_rows(group);
  std::vector<std::int64_t> scales;  // they belong to the rows
  std::swap(scales, group.scales);
  const std::vector<std::int64_t> ends_before = column_ends(group);
  flip(group);
  merge_rows(group);
  flip(group);
  std::swap(scales, group.scales);
  std::ranges::set_difference(ends_before, column_ends(group), std::back_inserter(group.seams));
}

}  // namespace cometune::kernels::grouping
