#pragma once

#include <vector>

#include "cometune/solver/transport/share.hpp"

namespace cometune::comet {

/// The ranks that run one share of the histories between them. Each brings an equal part of it.
struct Pool {
  /// What one rank tells the others.
  struct Member {
    int leader = 0;  ///< the lowest rank of its pool
    int threads = 0;
  };

  transport::Share share;
  int threads = 0;
};

/// `members` is by rank. A launcher need not give a machine ranks that follow one another.
inline Pool pool_of(int rank, const std::vector<Pool::Member>& members) {
  const int leader = members[rank].leader;
  Pool pool{.share = {.index = 0, .takers = static_cast<int>(members.size()), .places = 0}};
  for (const Pool::Member& member : members) {
    if (member.leader < leader) {
      ++pool.share.index;
    } else if (member.leader == leader) {
      ++pool.share.places;
      pool.threads += member.threads;
    }
  }
  return pool;
}

}  // namespace cometune::comet
