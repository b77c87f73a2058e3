#include "cometune/tuning/worker/worker.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "cometune/base/message.hpp"
#include "cometune/tuning/profiles/configuration_json.hpp"
#include "cometune/tuning/worker/unbound_thread.hpp"

namespace cometune::tuning {
namespace {

using harness::Outcome;

std::string device_name(const DeviceInfo& device) {
  return device.kind == DeviceKind::cpu ? "cpu" : fmt::format("cuda:{}", device.index);
}

/// An error beyond rounding may come from a stray write, which may also have hit the references.
bool may_have_harmed_the_worker(const harness::Measurement& measurement) {
  return measurement.outcome == Outcome::failed || measurement.outcome == Outcome::out_of_memory ||
         measurement.deviation.error > 1e-2;
}

}  // namespace

void Worker::start() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Failure(fmt::format("cannot start a worker: {}", std::strerror(errno)));
  }
  channel_.emplace(ends[0]);
  const Channel far_end(ends[1]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], Channel::worker_descriptor);
  // Whatever a kernel prints must not land in the JSON on standard output.
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  // In a group of its own, the worker cannot die of a Ctrl-C and have a candidate blamed for it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<char*> words;
  for (std::vector<std::string>* part : {&options_.command, &options_.files}) {
    for (std::string& word : *part) {
      words.push_back(word.data());
    }
  }
  words.push_back(nullptr);
  const UnboundThread unbound;
  const int error = posix_spawn(&process_, words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    process_ = 0;
    channel_.reset();
    throw Failure(fmt::format("cannot start the worker {}: {}", words[0], std::strerror(error)));
  }
}

int Worker::stop() {
  int status = 0;
  if (process_ != 0) {
    kill(process_, SIGKILL);
    waitpid(std::exchange(process_, 0), &status, 0);
  }
  channel_.reset();
  loaded_.reset();
  return status;
}

double Worker::timeout_seconds() const {
  if (options_.timeout_seconds > 0 || !loaded_) {
    return options_.timeout_seconds;
  }
  // Far below any working kernel's rate.
  const bool on_gpu = loaded_->device().info().kind == DeviceKind::cuda;
  return 10 + loaded_->work().flops / (on_gpu ? 5e10 : 1e9);
}

Worker::Reply Worker::ask(const Message& message) {
  if (!channel_) {
    start();
  }
  channel_->send(message);
  const double timeout = timeout_seconds();
  // The worker reports its turn at most every tenth of a second.
  for (bool watching = false; channel_->wait(watching ? timeout + 0.1 : harness::unlimited);) {
    std::optional<Message> reply = channel_->receive();
    if (!reply) {
      const int status = stop();
      return {Outcome::crashed,
              WIFSIGNALED(status)
                  ? fmt::format("the worker died: {}", strsignal(WTERMSIG(status)))
                  : fmt::format("the worker exited with status {}", WEXITSTATUS(status))};
    }
    if (reply->topic == Topic::answer || reply->topic == Topic::error) {
      return {reply->topic == Topic::answer ? Outcome::measured : Outcome::failed,
              std::move(reply->body)};
    }
    watching = reply->topic == Topic::candidate_turn;
  }
  stop();
  return {Outcome::hung, fmt::format("one step took more than {:.3g} s", timeout)};
}

std::string Worker::ask_or_throw(const Message& message) {
  Reply reply = ask(message);
  if (reply.outcome != Outcome::measured) {
    stop();
    throw Failure(reply.text);
  }
  return std::move(reply.text);
}

void Worker::load(const kernels::Task& task) {
  // Copies of a task share their work.
  if (!loaded_ || &loaded_->work() != &task.work()) {
    ask_or_throw(
        {Topic::load, pack(device_name(task.device().info()), task.accuracy(), options_.seed,
                           task.family().name(), task.family().encode(task))});
    loaded_ = task;
  }
}

harness::Measurement Worker::evaluate(const kernels::Task& task,
                                      const profiles::Configuration& configuration,
                                      const harness::Protocol& protocol) {
  load(task);
  const Reply reply = ask({Topic::evaluate, pack(profiles::encode(configuration), protocol)});
  harness::Measurement measurement;
  if (reply.outcome == Outcome::measured) {
    unpack(reply.text, measurement);
  } else {
    measurement = {.outcome = reply.outcome, .message = reply.text};
  }
  if (may_have_harmed_the_worker(measurement)) {
    stop();
  }
  return measurement;
}

void Worker::drop_plans() {
  if (loaded_) {
    ask_or_throw({Topic::drop_plans});
  }
}

harness::Ceilings Worker::measure_ceilings(const DeviceInfo& device) {
  loaded_.reset();
  harness::Ceilings ceilings;
  unpack(ask_or_throw({Topic::measure_ceilings, pack(device_name(device))}), ceilings);
  return ceilings;
}

}  // namespace cometune::tuning
