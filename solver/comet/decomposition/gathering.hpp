#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "cometune/solver/comet/decomposition/subdomain.hpp"

namespace cometune::comet {

// Moves values that go mesh by mesh between the subdomains' order and the core's. All ranks call
// these together.

/// Where each mesh's values start in the core's order, and lastly where they end.
using Starts = std::vector<std::size_t>;

inline Starts even_starts(const Subdomain& domain, std::size_t width) {
  Starts starts(domain.problem().meshes.size() + 1);
  for (std::size_t mesh = 0; mesh < starts.size(); ++mesh) {
    starts[mesh] = mesh * width;
  }
  return starts;
}

template <class Number>
void place(const std::vector<Number>& values, const std::vector<int>& meshes, const Starts& starts,
           std::vector<Number>& whole) {
  auto next = values.begin();
  for (const int mesh : meshes) {
    const auto end = next + (starts[mesh + 1] - starts[mesh]);
    std::copy(next, end, whole.begin() + starts[mesh]);
    next = end;
  }
}

/// Gives the lead the whole core's values, and leaves the others none.
template <class Number>
void gather(const Subdomain& domain, const Starts& starts, std::vector<Number>& values) {
  ranks::Communicator& comm = domain.comm();
  if (!comm.leads()) {
    comm.send(0, std::exchange(values, {}));
    return;
  }
  std::vector<Number> whole(starts.back());
  for (int rank = 0; rank < comm.size(); ++rank) {
    if (rank > 0) {
      comm.receive(rank, values);
    }
    place(values, domain.meshes_of(rank), starts, whole);
  }
  values = std::move(whole);
}

/// For values of which each mesh has as many. The lead always has a mesh, and only it needs that.
template <class Number>
void gather(const Subdomain& domain, std::vector<Number>& values) {
  gather(domain, even_starts(domain, values.size() / domain.meshes_of(0).size()), values);
}

/// Each rank's share of the lead's values.
template <class Number>
std::vector<Number> scatter(const Subdomain& domain, const std::vector<Number>& whole) {
  ranks::Communicator& comm = domain.comm();
  std::vector<Number> share;
  if (!comm.leads()) {
    comm.receive(0, share);
    return share;
  }
  const std::size_t width = whole.size() / domain.problem().meshes.size();
  for (int rank = comm.size() - 1; rank >= 0; --rank) {
    share.clear();
    for (const int mesh : domain.meshes_of(rank)) {
      share.insert(share.end(), whole.begin() + mesh * width, whole.begin() + (mesh + 1) * width);
    }
    if (rank > 0) {
      comm.send(rank, share);
    }
  }
  return share;
}

/// The whole core's values, `width` for each mesh, on every rank.
inline std::vector<double> shared_with_all(const Subdomain& domain, std::vector<double> own,
                                           int width) {
  if (domain.is_whole()) {
    return own;
  }
  const Starts starts = even_starts(domain, width);
  std::vector<double> whole(starts.back());
  place(own, domain.meshes(), starts, whole);
  domain.comm().sum(whole);
  return whole;
}

}  // namespace cometune::comet
