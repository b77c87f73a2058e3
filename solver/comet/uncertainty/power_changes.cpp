#include "cometune/solver/comet/uncertainty/power_changes.hpp"

#include <array>
#include <numeric>
#include <utility>

#include "cometune/base/threads.hpp"
#include "cometune/solver/comet/response/response.hpp"

namespace cometune::comet {

PowerChanges::PowerChanges(linalg::Vectors& vectors, const Subdomain& domain, linalg::Span answer)
    : vectors_(vectors), domain_(domain), answer_(vectors.download(answer)) {
  std::size_t first_row = 0;
  for (const int mesh : domain.meshes()) {
    const response::ReactionRows rows = response::reaction_rows(domain.type_of(mesh));
    const auto own = std::span(answer_).subspan(first_row + rows.fissions(0), rows.slicing.count());
    meshes_.push_back({static_cast<int>(meshes_.size()), pins_, slices_, layers_, rows.slicing,
                       domain.type_of(mesh).stack.pin_ends, own});
    layers_ += rows.layers;
    first_row += rows.count();
    pins_ += rows.slicing.pins;
    slices_ += rows.slicing.count();
  }
}

void PowerChanges::compare(linalg::Span state,
                           const std::function<void(const MeshChange&)>& use) const {
  state_ = vectors_.download(state, std::move(state_));
  std::vector<MeshChange> changes = meshes_;
  std::vector<std::array<double, 2>> sums(changes.size());
  parallel_for(static_cast<int>(changes.size()), [&](int mesh, int /*thread*/) {
    MeshChange& change = changes[mesh];
    change.after = {state_.data() + (change.before.data() - answer_.data()), change.before.size()};
    sums[mesh] = {std::reduce(change.before.begin(), change.before.end()),
                  std::reduce(change.after.begin(), change.after.end())};
  });
  std::array<double, 2> totals{};
  for (const auto& [before, after] : sums) {
    totals[0] += before;
    totals[1] += after;
  }
  domain_.comm().sum(totals);
  parallel_for(static_cast<int>(changes.size()), [&](int mesh, int /*thread*/) {
    changes[mesh].shared = (totals[1] - totals[0]) / totals[0];
    use(changes[mesh]);
  });
}

}  // namespace cometune::comet
