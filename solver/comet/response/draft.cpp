#include "cometune/solver/comet/response/draft.hpp"

#include <cmath>

#include "cometune/base/large_vector.hpp"
#include "cometune/base/threads.hpp"
#include "cometune/solver/comet/response/tally.hpp"

namespace cometune::response {

Draft::Draft(const SamplingTask& task, const std::vector<Source>& sources)
    : basis_(task.basis),
      outline_{.grid = task.grid, .mirrors = mirrors_of(task.type)},
      estimate_(task.type, task.basis, task.layout(), task.ratios()),
      batches_(task) {
  for (const Source& source : sources) {
    outline_.histories += source.histories;
    outline_.source_histories.push_back(source.histories);
  }
}

void Draft::add(const Source& source, const SourceSums& sums) {
  estimate_.add(source, sums.whole);
  batches_.add(source, sums);
}

Response Draft::finished() const {
  Response response = outline_;
  const MirrorSplit split(basis_, response.mirrors);
  const int moments = basis_.mesh_size();
  const std::int64_t rows = estimate_.reaction_count();
  response.currents = large_vector<double>(response.grid.size() * split.entries());
  response.reactions = large_vector<double>(rows * moments * response.grid.size());
  for (int node = 0; node < response.grid.size(); ++node) {
    estimate_.write_currents(node, split, &response.currents[node * split.entries()]);
    double* reactions = &response.reactions[rows * moments * node];
    parallel_for(moments, [&](int moment, int /*thread*/) {
      estimate_.add_reactions(node, moment, 1, reactions + rows * moment);
    });
  }
  response.batch_deviations = batches_.current_deviations(response.grid, response.mirrors);
  response.batch_reactions = batches_.reaction_deviations(response.grid);
  return response;
}

GenerationBytes bytes_to_generate(const SamplingTask& task) {
  const Mirrors mirrors = mirrors_of(task.type);
  const double blocks = std::exp2(int{mirrors.x} + int{mirrors.y} + int{mirrors.z});
  const double column = 1.0 * sizeof(double) * task.grid.size();
  const double moments = task.basis.mesh_size();
  const double rows = reaction_rows(task.type).count();
  const auto sources = plan_sources(task.type, task.basis.face_groups(), {}, 1, 0).size();
  return {
      .response = column * moments * (moments / blocks + rows),
      .draft = column * static_cast<double>(sources) * task.basis.functions() * (moments + rows),
      .sampling = 2 * Tally::bytes(task.layout())};
}

}  // namespace cometune::response
