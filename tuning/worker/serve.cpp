// The worker's side of the channel.
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "cometune/base/message.hpp"
#include "cometune/base/stopwatch.hpp"
#include "cometune/harness/testbed.hpp"
#include "cometune/kernels/family/registry.hpp"
#include "cometune/tuning/profiles/configuration_json.hpp"
#include "cometune/tuning/worker/worker.hpp"

namespace cometune::tuning {
namespace {

class Service {
 public:
  Service(const Channel& channel, const kernels::Registry& registry)
      : channel_(channel), registry_(registry) {}

  std::string answer(const Message& message) {
    switch (message.topic) {
      case Topic::load:
        load(message.body);
        return {};
      case Topic::evaluate:
        return evaluate(message.body);
      case Topic::drop_plans:
        testbed_.value().drop_plans();
        return {};
      case Topic::measure_ceilings: {
        std::string device;
        unpack(message.body, device);
        open(device);
        return pack(instruments_->measure_ceilings());
      }
      default:
        throw Failure("the worker got a message that it does not know");
    }
  }

 private:
  void open(const std::string& device) {
    testbed_.reset();
    task_.reset();
    if (device != device_name_) {
      instruments_.reset();
      device_ = open_device(device);
      instruments_ = harness::make_instruments(*device_);
      device_name_ = device;
    }
  }

  void load(const std::string& body) {
    std::string device;
    kernels::Accuracy accuracy{};
    std::uint64_t seed = 0;
    std::string family;
    std::string work;
    unpack(body, device, accuracy, seed, family, work);
    open(device);
    task_ = registry_.family(family).decode(work, device_, accuracy);
    testbed_.emplace(*task_, *instruments_, seed, [this](harness::Turn turn) { report(turn); });
  }

  std::string evaluate(const std::string& body) {
    std::string text;
    harness::Protocol protocol;
    unpack(body, text, protocol);
    const profiles::Configuration configuration = profiles::decode_configuration(text);
    reported_turn_ = harness::Turn::harness;
    return pack(testbed_.value().evaluate(
        profiles::candidate_of(*task_, configuration, registry_.variants(*task_)), protocol));
  }

  /// Waking the tuner between all samples would disturb them.
  void report(harness::Turn turn) {
    if (turn != reported_turn_ || since_report_.seconds() > 0.1) {
      channel_.send({turn == harness::Turn::harness ? Topic::harness_turn : Topic::candidate_turn});
      reported_turn_ = turn;
      since_report_ = {};
    }
  }

  const Channel& channel_;
  const kernels::Registry& registry_;
  std::string device_name_;
  std::shared_ptr<Device> device_;
  std::unique_ptr<harness::Instruments> instruments_;
  std::optional<kernels::Task> task_;
  std::optional<harness::Testbed> testbed_;
  harness::Turn reported_turn_ = harness::Turn::harness;
  Stopwatch since_report_;
};

}  // namespace

int serve(const kernels::Registry& registry) {
  struct stat status{};
  if (fstat(Channel::worker_descriptor, &status) != 0 || !S_ISSOCK(status.st_mode)) {
    throw InputError("a worker is started by tune and bench, not by hand");
  }
  // A worker ends with its tuner, leaves no core file of gigabytes when a candidate crashes, and
  // is the first to go when the machine's memory runs out.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  std::signal(SIGTTOU, SIG_IGN);

  const Channel channel(Channel::worker_descriptor);
  Service service(channel, registry);
  while (const std::optional<Message> message = channel.receive()) {
    try {
      channel.send({Topic::answer, service.answer(*message)});
    } catch (const std::exception& error) {
      channel.send({Topic::error, error.what()});
    }
  }
  return 0;
}

}  // namespace cometune::tuning
