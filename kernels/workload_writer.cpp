#include <fmt/ranges.h>

#include "cometune/base/json_text.hpp"
#include "cometune/kernels/workload_file.hpp"

namespace cometune::kernels {
namespace {

using Items = std::vector<std::string>;

/// One item a line, between the two brackets, which are `depth` levels deep.
std::string bracketed(const Items& items, std::size_t depth, std::string_view brackets = "[]") {
  const std::string line = "\n" + std::string(2 * depth, ' ');
  if (items.empty()) {
    return std::string(brackets);
  }
  return fmt::format("{}{}  {}{}{}", brackets[0], line, fmt::join(items, "," + line + "  "), line,
                     brackets[1]);
}

/// Products or transfers; each run with even steps becomes one entry with a count.
template <typename Link>
Items link_items(const std::vector<Link>& links, std::string_view noun,
                 std::int32_t Link::* shape) {
  Items items;
  for (std::size_t first = 0; first < links.size();) {
    const Link& link = links[first];
    const Link& second = links[std::min(first + 1, links.size() - 1)];
    const std::int64_t from_step = second.from - link.from;
    const std::int64_t to_step = second.to - link.to;
    std::size_t last = first + 1;
    while (last < links.size() && from_step >= 0 && to_step >= 0 &&
           links[last].*shape == link.*shape &&
           links[last].from == links[last - 1].from + from_step &&
           links[last].to == links[last - 1].to + to_step) {
      ++last;
    }
    const std::string run = last - first == 1
                                ? ""
                                : fmt::format(R"(, "count": {}, "from_step": {}, "to_step": {})",
                                              last - first, from_step, to_step);
    items.push_back(fmt::format(R"({{"{}": {}, "from": {}, "to": {}{}}})", noun, link.*shape,
                                link.from, link.to, run));
    first = last;
  }
  return items;
}

std::string pattern_item(const Pattern& pattern) {
  const bool diagonal = is_diagonal(pattern);
  Items entries;
  for (std::int32_t row = 0; row < pattern.rows; ++row) {
    for (auto entry = pattern.row_starts[row]; entry < pattern.row_starts[row + 1]; ++entry) {
      const double weight = pattern.weights[entry];
      entries.push_back(
          diagonal ? fmt::format("{}", weight)
                   : fmt::format("[{}, {}, {}]", row, pattern.column_indices[entry], weight));
    }
  }
  if (diagonal) {
    return fmt::format(R"({{"diagonal": [{}]}})", fmt::join(entries, ", "));
  }
  return fmt::format(R"({{"rows": {}, "columns": {}, "entries": [{}]}})", pattern.rows,
                     pattern.columns, fmt::join(entries, ", "));
}

std::string map_object(const SparseMap& map, std::string_view size_key, std::int64_t size) {
  Items patterns;
  for (const Pattern& pattern : map.patterns) {
    patterns.push_back(pattern_item(pattern));
  }
  return bracketed(
      {fmt::format(R"("{}": {})", size_key, size), R"("patterns": )" + bracketed(patterns, 2),
       R"("transfers": )" + bracketed(link_items(map.transfers, "pattern", &Transfer::pattern), 2)},
      1, "{}");
}

}  // namespace

std::string workload_to_json(const Workload& workload) {
  validate(workload);
  Items matrices;
  for (const Matrix& matrix : workload.matrices) {
    matrices.push_back(
        fmt::format(R"({{"rows": {}, "columns": {}, "leading_dimension": {}, "offset": {}}})",
                    matrix.rows, matrix.columns, matrix.leading_dimension, matrix.offset));
  }
  for (const Batch& batch : workload.batches) {
    matrices.push_back(fmt::format(
        R"({{"rows": {}, "columns": {}, "count": {}, "vectors": {}, "leading_dimension": {}, )"
        R"("step": {}, "offset": {}}})",
        batch.rows, batch.columns, batch.count, batch.vectors, batch.leading_dimension, batch.step,
        batch.offset));
  }
  Items fields;
  const auto add = [&](std::string_view key, const auto& value) {
    fields.push_back(fmt::format(R"("{}": {})", key, value));
  };
  add("format", json_string("cometune-workload"));
  add("format_version", workload_format_version);
  add("name", json_string(workload.name));
  add("applications_per_update", workload.applications_per_update);
  if (workload.row_major) {
    add("layout", json_string(std::string(layout_names[1])));
  }
  if (workload.numbers != Numbers::real) {
    add("numbers", json_string(std::string(numbers_names[static_cast<int>(workload.numbers)])));
  }
  if (workload.by_pointers) {
    add("addressing", json_string(std::string(addressing_names[1])));
  }
  add("matrices_size", workload.matrices_size);
  add("x_size", workload.x_size);
  add("y_size", workload.y_size);
  add("matrices", bracketed(matrices, 1));
  add("products", bracketed(link_items(workload.products, "matrix", &Product::matrix), 1));
  if (workload.before) {
    add("before", map_object(*workload.before, "output_size", workload.input_size()));
  }
  if (workload.after) {
    add("after", map_object(*workload.after, "input_size", workload.output_size()));
  }
  return bracketed(fields, 0, "{}") + "\n";
}

}  // namespace cometune::kernels
