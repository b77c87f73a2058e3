#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

#include "cometune/base/error.hpp"
#include "cometune/base/json_field.hpp"
#include "cometune/kernels/ranges.hpp"
#include "cometune/kernels/workload_file.hpp"

namespace cometune::kernels {
namespace {

constexpr std::int64_t largest_side = std::numeric_limits<std::int32_t>::max();

/// So that a slip in a count is reported before it fills the memory.
constexpr std::int64_t most_items = 50'000'000;

std::int64_t size_or(const JsonField& object, const std::string& key, std::int64_t otherwise) {
  const std::optional<JsonField> field = object.find(key);
  return field ? field->whole_number(0, largest_size) : otherwise;
}

std::vector<JsonField> items_of(const JsonField& object, const std::string& key) {
  const std::optional<JsonField> field = object.find(key);
  return field ? field->items() : std::vector<JsonField>{};
}

std::int32_t side_of(const JsonField& object, const std::string& key) {
  return static_cast<std::int32_t>(object.at(key).whole_number(0, largest_side));
}

/// How far the entries so far reach into a buffer, and how far the file lets them.
struct Extent {
  Extent(const JsonField& object, const std::string& key, const std::string& prefix = "")
      : name(prefix + key), declared(size_or(object, key, -1)) {}

  /// Takes in `count` ranges of `size` numbers, each `step` after the one before.
  void cover(const JsonField& entry, std::int64_t start, std::int64_t size, std::int64_t count = 1,
             std::int64_t step = 0) {
    if (count == 0) {
      return;
    }
    if (start + size + static_cast<double>(count - 1) * step > largest_size) {
      entry.refuse("reaches past 2^48 numbers; lower its sizes, offsets or count");
    }
    const std::int64_t end = start + (count - 1) * step + size;
    if (declared >= 0 && end > declared) {
      entry.refuse(fmt::format("needs {} to be at least {}, but it is {}; raise it or leave it out",
                               name, end, declared));
    }
    reach = std::max(reach, end);
  }

  std::int64_t size() const { return std::max(reach, declared); }

  std::string name;
  std::int64_t declared;  ///< -1 if the file does not say
  std::int64_t reach = 0;
};

/// Counts what all the lists expand to, before any is expanded.
void check_room(const JsonField& top) {
  double items = 0;
  const auto add = [&](const JsonField& entry, const std::string& key) {
    items += (1.0 + size_or(entry, "vectors", 0)) * size_or(entry, key, 1);
    if (items > most_items) {
      entry.refuse(fmt::format("takes the workload past {} items; lower its {}", most_items, key));
    }
  };
  const auto add_list = [&](const JsonField& owner, const std::string& list,
                            const std::string& key) {
    for (const JsonField& entry : items_of(owner, list)) {
      add(entry, key);
    }
  };
  add_list(top, "matrices", "count");
  add_list(top, "products", "count");
  for (const char* side : {"before", "after"}) {
    if (const std::optional<JsonField> map = top.find(side)) {
      add_list(*map, "patterns", "rows");
      add_list(*map, "transfers", "count");
    }
  }
}

/// Reads products, which name matrices, or transfers, which name patterns.
template <typename Link, typename Shape>
void read_links(const std::vector<JsonField>& entries, const std::string& noun,
                const std::vector<Shape>& shapes, Extent& input, Extent& output,
                std::vector<Link>& links) {
  for (const JsonField& entry : entries) {
    entry.allow_keys({noun, "from", "to", "count", "from_step", "to_step"});
    if (shapes.empty()) {
      entry.refuse(fmt::format("names a {}, but none is defined", noun));
    }
    const auto index = static_cast<std::int32_t>(entry.at(noun).whole_number(0, shapes.size() - 1));
    const Shape& shape = shapes[index];
    const std::int64_t count = size_or(entry, "count", 1);
    const std::int64_t from = size_or(entry, "from", input.reach);
    const std::int64_t to = size_or(entry, "to", output.reach);
    const std::int64_t from_step = size_or(entry, "from_step", shape.columns);
    const std::int64_t to_step = size_or(entry, "to_step", shape.rows);
    input.cover(entry, from, shape.columns, count, from_step);
    output.cover(entry, to, shape.rows, count, to_step);
    for (std::int64_t repeat = 0; repeat < count; ++repeat) {
      links.push_back({index, from + repeat * from_step, to + repeat * to_step});
    }
  }
}

/// One batch for each entry. Those may have any sizes, and lie anywhere.
void read_matrices(const JsonField& top, Extent& input, Extent& output, Workload& workload) {
  Extent buffer(top, "matrices_size");
  for (const JsonField& entry : top.at("matrices").items()) {
    entry.allow_keys(
        {"rows", "columns", "vectors", "count", "leading_dimension", "step", "offset"});
    Batch batch{side_of(entry, "rows"), side_of(entry, "columns"), size_or(entry, "count", 1),
                size_or(entry, "vectors", 0)};
    if (static_cast<double>(batch.count) * batch.vectors > largest_size) {
      entry.refuse("has over 2^48 products; lower its count or vectors");
    }
    Matrix stored = as_stored(batch.matrix(0), workload.row_major);
    const std::optional<JsonField> leading = entry.find("leading_dimension");
    stored.leading_dimension =
        leading ? leading->whole_number(stored.rows, largest_size / std::max(stored.columns, 1))
                : stored.rows;
    batch.leading_dimension = stored.leading_dimension;
    batch.step = size_or(entry, "step", stored.leading_dimension * stored.columns);
    batch.offset = size_or(entry, "offset", buffer.reach);
    buffer.cover(entry, batch.offset, span_of(stored), batch.count, batch.step);
    input.cover(entry, input.reach, batch.columns, batch.products(), batch.columns);
    output.cover(entry, output.reach, batch.rows, batch.products(), batch.rows);
    workload.batches.push_back(batch);
  }
  workload.matrices_size = buffer.size();
}

bool is_valid(const Workload& workload) {
  try {
    validate(workload);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void read_layout(const JsonField& top, Workload& workload) {
  const auto choice = [&](const std::string& key, std::span<const std::string_view> names) {
    const std::optional<JsonField> field = top.find(key);
    const auto found = field ? std::ranges::find(names, field->text()) : names.begin();
    if (found == names.end()) {
      field->refuse(fmt::format("must be \"{}\"", fmt::join(names, "\" or \"")));
    }
    return found - names.begin();
  };
  workload.row_major = choice("layout", layout_names) == 1;
  workload.numbers = static_cast<Numbers>(choice("numbers", numbers_names));
  workload.by_pointers = choice("addressing", addressing_names) == 1;
}

Pattern read_pattern(const JsonField& field) {
  field.allow_keys({"diagonal", "rows", "columns", "entries"});
  if (const std::optional<JsonField> diagonal = field.find("diagonal")) {
    if (field.find("rows") || field.find("columns") || field.find("entries")) {
      field.refuse("needs either a diagonal, or rows, columns and entries; not both");
    }
    std::vector<double> weights;
    for (const JsonField& weight : diagonal->items()) {
      weights.push_back(weight.number());
    }
    return diagonal_pattern(weights);
  }
  Pattern pattern{static_cast<std::int32_t>(field.at("rows").whole_number(0, most_items)),
                  static_cast<std::int32_t>(field.at("columns").whole_number(0, most_items))};
  std::vector<std::tuple<std::int32_t, std::int32_t, double>> entries;
  for (const JsonField& entry : field.at("entries").items()) {
    const std::vector<JsonField> parts = entry.items();
    if (parts.size() != 3) {
      entry.refuse("must be [row, column, weight]");
    }
    entries.emplace_back(parts[0].whole_number(0, pattern.rows - 1),
                         parts[1].whole_number(0, pattern.columns - 1), parts[2].number());
  }
  std::ranges::stable_sort(entries, {}, [](const auto& entry) { return std::get<0>(entry); });
  pattern.row_starts.resize(pattern.rows + 1);
  for (const auto& [row, column, weight] : entries) {
    ++pattern.row_starts[row + 1];
    pattern.column_indices.push_back(column);
    pattern.weights.push_back(weight);
  }
  std::partial_sum(pattern.row_starts.begin(), pattern.row_starts.end(),
                   pattern.row_starts.begin());
  return pattern;
}

/// The index of the entry that a transfer comes from: an entry with a count stands for many.
std::size_t entry_of(std::size_t transfer, const std::vector<JsonField>& entries) {
  std::size_t index = 0;
  for (std::size_t covered = 0; covered <= transfer; ++index) {
    covered += size_or(entries[index], "count", 1);
  }
  return index - 1;
}

void check_outputs(const SparseMap& map, const std::vector<JsonField>& entries) {
  std::vector<Range> outputs;
  outputs.reserve(map.transfers.size());
  for (const Transfer& transfer : map.transfers) {
    outputs.push_back({transfer.to, map.patterns[transfer.pattern].rows});
  }
  const auto overlap = find_partial_overlap(outputs);
  if (!overlap) {
    return;
  }
  const std::size_t earlier = entry_of(overlap->first, entries);
  const std::size_t later = entry_of(overlap->second, entries);
  const Range output = outputs[overlap->second];
  if (earlier == later) {
    entries[later].refuse(fmt::format(
        "has outputs that overlap in part; make to_step 0, or at least {}", output.size));
  }
  entries[later].refuse(
      fmt::format("writes {} numbers at offset {}, which overlap in part with what transfers[{}] "
                  "writes; make their outputs the same or disjoint",
                  output.size, output.start, earlier));
}

/// A map counts its own offsets from 0, and may widen the vector that it shares with the products.
SparseMap read_map(const JsonField& field, Extent input, Extent output) {
  SparseMap map;
  for (const JsonField& pattern : field.at("patterns").items()) {
    map.patterns.push_back(read_pattern(pattern));
  }
  const std::int64_t least_input = std::exchange(input.reach, 0);
  const std::int64_t least_output = std::exchange(output.reach, 0);
  const std::vector<JsonField> transfers = field.at("transfers").items();
  read_links(transfers, "pattern", map.patterns, input, output, map.transfers);
  check_outputs(map, transfers);
  map.input_size = std::max(input.size(), least_input);
  map.output_size = std::max(output.size(), least_output);
  return map;
}

void check_format(const JsonField& top) {
  const std::optional<JsonField> format = top.find("format");
  if (format && format->text() != "cometune-workload") {
    format->refuse(fmt::format("is {}; a workload file's is \"cometune-workload\"",
                               json_string(format->text())));
  }
  const std::optional<JsonField> version = top.find("format_version");
  if (version && version->whole_number(1, largest_size) > workload_format_version) {
    version->refuse(fmt::format("is {}, and this Cometune reads up to {}; use a newer Cometune",
                                version->whole_number(1, largest_size), workload_format_version));
  }
}

Workload read_document(const JsonField& top, const std::string& default_name, Batches batches) {
  check_format(top);
  top.allow_keys({"format", "format_version", "name", "applications_per_update", "matrices",
                  "products", "before", "after", "matrices_size", "x_size", "y_size", "layout",
                  "numbers", "addressing"});
  const std::optional<JsonField> name = top.find("name");
  const std::optional<JsonField> before = top.find("before");
  const std::optional<JsonField> after = top.find("after");
  Workload workload{name ? name->text() : default_name};
  workload.applications_per_update = size_or(top, "applications_per_update", 0);

  const Extent x(top, "x_size");
  const Extent y(top, "y_size");
  Extent input = before ? Extent(*before, "output_size", "before.") : x;
  Extent output = after ? Extent(*after, "input_size", "after.") : y;
  read_layout(top, workload);
  read_matrices(top, input, output, workload);
  workload.x_size = input.size();
  workload.y_size = output.size();
  const bool is_plain = !before && !after && items_of(top, "products").empty();
  const bool needs_batches = workload.numbers != Numbers::real || workload.by_pointers;
  if ((batches == Batches::kept || needs_batches) && is_plain && !workload.batches.empty() &&
      is_valid(workload)) {
    return workload;
  }
  check_room(top);
  workload = listed(std::move(workload));
  read_links(items_of(top, "products"), "matrix", workload.matrices, input, output,
             workload.products);
  if (workload.products.empty() && !top.find("products")) {
    top.refuse(R"(has no products; give the matrices "vectors", or list "products")");
  }
  if (before) {
    before->allow_keys({"patterns", "transfers", "output_size"});
    workload.before = read_map(*before, x, input);
  }
  if (after) {
    after->allow_keys({"patterns", "transfers", "input_size"});
    workload.after = read_map(*after, output, y);
  }
  workload.x_size = before ? workload.before->input_size : input.size();
  workload.y_size = after ? workload.after->output_size : output.size();
  return workload;
}

}  // namespace

Workload read_workload(const std::filesystem::path& path, Batches batches) {
  return read_document(JsonField::read(path), path.stem().string(), batches);
}

}  // namespace cometune::kernels
