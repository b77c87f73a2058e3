// The worker's side of the channel.
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "cometune/harness/stopwatch.hpp"
#include "cometune/harness/testbed.hpp"
#include "cometune/kernels/registry.hpp"
#include "cometune/tuning/worker/wire.hpp"
#include "cometune/tuning/worker/worker.hpp"

namespace cometune::tuning {
namespace {

class Service {
 public:
  Service(const Channel& channel, std::vector<const kernels::Variant*> extra_variants)
      : channel_(channel), extra_variants_(std::move(extra_variants)) {}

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
        wire::unpack(message.body, device);
        open(device);
        return wire::pack(instruments_->measure_ceilings());
      }
      default:
        throw Failure("the worker got a message that it does not know");
    }
  }

 private:
  void open(const std::string& device) {
    testbed_.reset();
    request_.reset();
    if (device != device_name_) {
      instruments_.reset();
      device_ = kernels::open_device(device);
      instruments_ = harness::make_instruments(*device_);
      device_name_ = device;
    }
  }

  void load(const std::string& body) {
    std::string device;
    kernels::Accuracy accuracy{};
    std::uint64_t seed = 0;
    kernels::Workload workload;
    wire::unpack(body, device, accuracy, seed, workload);
    open(device);
    request_.emplace(std::move(workload), device_, accuracy);
    testbed_.emplace(*request_, *instruments_, seed, [this](harness::Turn turn) { report(turn); });
  }

  std::string evaluate(const std::string& body) {
    profiles::Configuration configuration;
    harness::Protocol protocol;
    wire::unpack(body, configuration, protocol);
    std::vector<const kernels::Variant*> variants = kernels::variants_for(device_->info().kind);
    variants.insert(variants.end(), extra_variants_.begin(), extra_variants_.end());
    reported_turn_ = harness::Turn::harness;
    return wire::pack(testbed_.value().evaluate(
        profiles::candidate_of(*request_, configuration, variants), protocol));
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
  std::vector<const kernels::Variant*> extra_variants_;
  std::string device_name_;
  std::shared_ptr<kernels::Device> device_;
  std::unique_ptr<harness::Instruments> instruments_;
  std::optional<kernels::Request> request_;
  std::optional<harness::Testbed> testbed_;
  harness::Turn reported_turn_ = harness::Turn::harness;
  harness::Stopwatch since_report_;
};

}  // namespace

int serve(const std::vector<const kernels::Variant*>& extra_variants) {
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
  Service service(channel, extra_variants);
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
