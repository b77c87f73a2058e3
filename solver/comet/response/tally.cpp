#include "cometune/solver/comet/response/tally.hpp"

#include <algorithm>

namespace cometune::response {
namespace {

constexpr int bank_depth = 32;

using Lanes = double __attribute__((vector_size(32), aligned(8), may_alias));
constexpr int lane_count = 4;

/// sums[row][column] += Σ exits[n][row] · entries[n][column], in register tiles of 4 × 12.
COMETUNE_WIDE_VECTORS void add_outer_products(int count, int rows, int width, const double* exits,
                                              const double* entries, double* sums) {
  constexpr int tile_rows = 4;
  constexpr int tile_vectors = 3;
  for (int row = 0; row < rows; row += tile_rows) {
    for (int column = 0; column < width; column += tile_vectors * lane_count) {
      Lanes tile[tile_rows][tile_vectors] = {};
      for (int index = 0; index < count; ++index) {
        const auto* entry = reinterpret_cast<const Lanes*>(entries + index * width + column);
        for (int down = 0; down < tile_rows; ++down) {
          for (int across = 0; across < tile_vectors; ++across) {
            tile[down][across] += exits[index * width + row + down] * entry[across];
          }
        }
      }
#pragma GCC unroll 4
      for (int down = 0; down < tile_rows; ++down) {
        if (row + down < rows) {
          auto* target = reinterpret_cast<Lanes*>(sums + (row + down) * width + column);
          for (int across = 0; across < tile_vectors; ++across) {
            target[across] += tile[down][across];
          }
        }
      }
    }
  }
}

COMETUNE_WIDE_VECTORS void add_scaled(int width, double scale, const double* from, double* to) {
  for (int column = 0; column < width; column += lane_count) {
    *reinterpret_cast<Lanes*>(to + column) +=
        scale * *reinterpret_cast<const Lanes*>(from + column);
  }
}

}  // namespace

Tally::Tally(const TallyLayout& layout)
    : layout_(layout),
      face_groups_(layout.mesh_size / layout.functions),
      sums_(layout.size()),
      banks_(layout.terms() * face_groups_) {}

double Tally::bytes(const TallyLayout& layout) {
  const double banks = 1.0 * layout.terms() * layout.mesh_size / layout.functions;
  return sizeof(double) * (layout.size() + banks * 2 * bank_depth * layout.width());
}

void Tally::add_score(int term, int row, double score, const double* entry) {
  add_scaled(layout_.width(), score, entry, &sums_[layout_.offset(term, row)]);
}

void Tally::add_exit(int term, int face_group, double factor, const double* exit,
                     const double* entry) {
  const int width = layout_.width();
  const int index = term * face_groups_ + face_group;
  Bank& bank = banks_[index];
  bank.exits.resize(bank_depth * width);
  bank.entries.resize(bank_depth * width);

  std::transform(exit, exit + width, &bank.exits[bank.count * width],
                 [&](double value) { return factor * value; });
  std::copy_n(entry, width, &bank.entries[bank.count * width]);
  if (++bank.count == bank_depth) {
    empty_bank(index);
  }
}

std::span<double> Tally::sums() {
  for (int index = 0; index < banks_.size(); ++index) {
    if (banks_[index].count > 0) {
      empty_bank(index);
    }
  }
  return sums_;
}

void Tally::empty_bank(int index) {
  Bank& bank = banks_[index];
  const int first_row = index % face_groups_ * layout_.functions;
  add_outer_products(bank.count, layout_.functions, layout_.width(), bank.exits.data(),
                     bank.entries.data(), &sums_[layout_.offset(index / face_groups_, first_row)]);
  bank.count = 0;
}

int threads_that_fit(const TallyLayout& layout, int wanted, double room) {
  return static_cast<int>(std::clamp<double>(room / 2 / Tally::bytes(layout), 1, wanted));
}

}  // namespace cometune::response
