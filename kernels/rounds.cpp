#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "cometune/kernels/grouping.hpp"
#include "cometune/kernels/ranges.hpp"

namespace cometune::kernels::grouping {
namespace {

/// Disjoint ranges: each one's end, by its start.
using Layer = std::map<std::int64_t, std::int64_t>;

bool fits(const Layer& layer, const std::vector<Range>& ranges) {
  return std::all_of(ranges.begin(), ranges.end(), [&](const Range& range) {
    const auto next = layer.lower_bound(end_of(range));
    return next == layer.begin() || std::prev(next)->second <= range.start;
  });
}

void append_slice(std::vector<std::int64_t>& to, const std::vector<std::int64_t>& from,
                  std::int64_t index, std::int64_t width) {
  to.insert(to.end(), from.begin() + index * width, from.begin() + (index + 1) * width);
}

bool are_disjoint(const std::vector<Group>& groups) {
  std::vector<Range> outputs;
  for (const Group& group : groups) {
    for (std::size_t index = 0; index < group.to.size(); ++index) {
      outputs.push_back({group.to[index], group.row_sizes[index % group.row_sizes.size()]});
    }
  }
  std::ranges::sort(outputs, {}, &Range::start);
  const auto overlap = [](const Range& one, const Range& next) { return end_of(one) > next.start; };
  return std::ranges::adjacent_find(outputs, overlap) == outputs.end();
}

}  // namespace

std::vector<std::size_t> deal_into_layers(const std::vector<std::vector<Range>>& lists) {
  // First fit; looking only at the newest layers keeps deep overlaps from taking quadratic time.
  constexpr std::size_t window = 64;
  std::vector<Layer> layers;
  std::vector<std::size_t> chosen;
  for (const std::vector<Range>& ranges : lists) {
    std::size_t layer = layers.size() - std::min(layers.size(), window);
    while (layer < layers.size() && !fits(layers[layer], ranges)) {
      ++layer;
    }
    layers.resize(std::max(layers.size(), layer + 1));
    for (const Range& range : ranges) {
      layers[layer].emplace(range.start, end_of(range));
    }
    chosen.push_back(layer);
  }
  return chosen;
}

std::vector<Range> outputs_of(const Group& group, std::int64_t instance) {
  std::vector<Range> outputs;
  const std::size_t segments = group.row_sizes.size();
  for (std::size_t segment = 0; segment < segments; ++segment) {
    if (const std::int64_t to = group.to[instance * segments + segment]; to != none) {
      outputs.push_back({to, group.row_sizes[segment]});
    }
  }
  return outputs;
}

bool separate_outputs(std::vector<Group> groups, Schedule& schedule) {
  constexpr int fewest_rounds = 4;
  constexpr std::int64_t most_numbers = 1 << 28;
  SparseMap sums{.output_size = schedule.y_size};
  Identities identities(sums);
  std::vector<Range> outputs;
  for (Group& group : groups) {
    for (std::size_t index = 0; index < group.to.size(); ++index) {
      const std::int32_t size = group.row_sizes[index % group.row_sizes.size()];
      outputs.push_back({group.to[index], size});
      sums.transfers.push_back({identities.of_size(size), sums.input_size, group.to[index]});
      group.to[index] = std::exchange(sums.input_size, sums.input_size + size);
    }
  }
  if (schedule.after || sums.input_size < fewest_rounds * schedule.y_size ||
      sums.input_size > most_numbers || find_partial_overlap(outputs)) {
    return false;
  }
  // Every plan wants them in this order.
  std::ranges::stable_sort(sums.transfers, {}, &Transfer::to);
  schedule.rounds.push_back(std::move(groups));
  schedule.after = std::move(sums);
  return true;
}

std::vector<Round> deal_into_rounds(const std::vector<Group>& groups) {
  // The usual case is much quicker to see than to deal.
  if (!groups.empty() && are_disjoint(groups)) {
    return {groups};
  }
  std::vector<Group> parts;  // groups whose own instances are disjoint
  std::vector<std::vector<Range>> part_outputs;
  for (const Group& group : groups) {
    std::vector<std::vector<Range>> outputs(group.instances);
    for (std::int64_t instance = 0; instance < group.instances; ++instance) {
      outputs[instance] = united(outputs_of(group, instance));
    }
    const std::vector<std::size_t> layers = deal_into_layers(outputs);
    const std::size_t first = parts.size();
    parts.resize(first + std::ranges::max(layers) + 1,
                 Group{group.row_sizes, group.column_sizes, group.blocks});
    part_outputs.resize(parts.size());
    for (std::int64_t instance = 0; instance < group.instances; ++instance) {
      Group& part = parts[first + layers[instance]];
      ++part.instances;
      append_slice(part.from, group.from, instance, std::ssize(group.column_sizes));
      append_slice(part.to, group.to, instance, std::ssize(group.row_sizes));
      std::ranges::copy(outputs[instance],
                        std::back_inserter(part_outputs[first + layers[instance]]));
    }
  }
  const std::vector<std::size_t> layers = deal_into_layers(part_outputs);
  std::vector<Round> rounds;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    rounds.resize(std::max(rounds.size(), layers[part] + 1));
    rounds[layers[part]].push_back(std::move(parts[part]));
  }
  return rounds;
}

}  // namespace cometune::kernels::grouping
