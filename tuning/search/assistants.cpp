#include "cometune/tuning/search/assistants.hpp"

#include "cometune/base/message.hpp"
#include "cometune/tuning/profiles/configuration_json.hpp"

namespace cometune::tuning {

void assign(ranks::Communicator& comm, int rank, const profiles::Configuration& configuration,
            const harness::Protocol& protocol) {
  comm.send(rank, pack(profiles::encode(configuration), protocol));
}

harness::Measurement collect(ranks::Communicator& comm, int rank) {
  std::string answer;
  comm.receive(rank, answer);
  harness::Measurement measurement;
  unpack(answer, measurement);
  return measurement;
}

void dismiss(ranks::Communicator& comm) {
  for (int rank = 1; rank < comm.size(); ++rank) {
    comm.send(rank, std::string());
  }
}

void assist(ranks::Communicator& comm, const kernels::Task& task, Worker& worker) {
  worker.load(task);
  std::string order;
  for (comm.receive(0, order); !order.empty(); comm.receive(0, order)) {
    std::string text;
    harness::Protocol protocol;
    unpack(order, text, protocol);
    const profiles::Configuration configuration = profiles::decode_configuration(text);
    comm.send(0, pack(worker.evaluate(task, configuration, protocol)));
  }
}

}  // namespace cometune::tuning
