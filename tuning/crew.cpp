#include "cometune/tuning/crew.hpp"

#include "cometune/tuning/worker/wire.hpp"

namespace cometune::tuning {

void assign(ranks::Team& team, int rank, const profiles::Configuration& configuration,
            const harness::Protocol& protocol) {
  team.send(rank, wire::pack(configuration, protocol));
}

harness::Measurement collect(ranks::Team& team, int rank) {
  std::string answer;
  team.receive(rank, answer);
  harness::Measurement measurement;
  wire::unpack(answer, measurement);
  return measurement;
}

void dismiss(ranks::Team& team) {
  for (int rank = 1; rank < team.size(); ++rank) {
    team.send(rank, std::string());
  }
}

void assist(ranks::Team& team, const kernels::Request& request, Worker& worker) {
  worker.load(request);
  std::string order;
  for (team.receive(0, order); !order.empty(); team.receive(0, order)) {
    profiles::Configuration configuration;
    harness::Protocol protocol;
    wire::unpack(order, configuration, protocol);
    team.send(0, wire::pack(worker.evaluate(request, configuration, protocol)));
  }
}

}  // namespace cometune::tuning
