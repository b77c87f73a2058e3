#pragma once

#include <vector>

#include "cometune/kernels/schedule.hpp"

/// The steps of make_schedule.
namespace cometune::kernels::grouping {

/// Gives the schedule its rounds: the products as grids of blocks.
void find_rounds(const Workload& workload, Direction direction, Overlaps overlaps,
                 Schedule& schedule);

/// Makes the groups the schedule's one round, with an `after` map that sums their outputs. Returns
/// false and does nothing where that would not pay, or cannot be done.
bool separate_outputs(std::vector<Group> groups, Schedule& schedule);

/// Deals lists of ranges into layers in which no two overlap; returns each list's layer.
std::vector<std::size_t> deal_into_layers(const std::vector<std::vector<Range>>& lists);

/// The ranges that one instance writes.
std::vector<Range> outputs_of(const Group& group, std::int64_t instance);

/// Splits and orders groups, whose instances may overlap one another, into rounds.
std::vector<Round> deal_into_rounds(const std::vector<Group>& groups);

/// Folds `before` and `after` into the groups, each one wholly or not at all.
void fuse_maps(Schedule& schedule);

/// Joins neighbouring segments that are contiguous in the matrices and in every instance.
void merge_segments(Group& group);

}  // namespace cometune::kernels::grouping
