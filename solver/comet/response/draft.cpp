#include "cometune/solver/comet/response/draft.hpp"

#include "cometune/base/large_vector.hpp"
#include "cometune/solver/comet/response/reaction_split.hpp"
#include "cometune/solver/comet/response/tally.hpp"

namespace cometune::response {

Draft::Draft(const SamplingTask& task, const std::vector<Source>& sources)
    : basis_(task.basis),
      reaction_split_(split_of_reactions(task.type)),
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
  const std::int64_t reactions = split.entries(reaction_split_);
  response.currents = large_vector<double>(response.grid.size() * split.entries());
  response.reactions = large_vector<double>(response.grid.size() * reactions);
  for (int node = 0; node < response.grid.size(); ++node) {
    estimate_.write_currents(node, split, &response.currents[node * split.entries()]);
    estimate_.write_reactions(node, reaction_split_, split, &response.reactions[node * reactions]);
  }
  response.batch_deviations = batches_.current_deviations(response.grid, response.mirrors);
  response.batch_reactions =
      batches_.reaction_deviations(response.grid, response.mirrors, reaction_split_);
  return response;
}

GenerationBytes bytes_to_generate(const SamplingTask& task) {
  const double column = 1.0 * sizeof(double) * task.grid.size();
  const double moments = task.basis.mesh_size();
  const double rows = reaction_rows(task.type).count();
  const auto sources = plan_sources(task.type, task.basis.face_groups(), {}, 1, 0).size();
  return {
      .response = column * moments * (moments + rows) / mirrors_of(task.type).blocks(),
      .draft = column * static_cast<double>(sources) * task.basis.functions() * (moments + rows),
      .sampling = 2 * Tally::bytes(task.layout())};
}

}  // namespace cometune::response
