#pragma once

#include <optional>
#include <string>

namespace cometune::tuning {

enum class Topic : char {
  // To the worker.
  load,
  evaluate,
  drop_plans,
  measure_ceilings,
  // From it.
  harness_turn,
  candidate_turn,
  answer,
  error,
};

struct Message {
  Topic topic = Topic::answer;
  std::string body;
};

/// One end of the socket between the tuner and its worker.
class Channel {
 public:
  /// Where a worker finds its end.
  static constexpr int worker_descriptor = 3;

  explicit Channel(int descriptor) : descriptor_(descriptor) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  /// Does nothing if the other end is gone; `receive` will tell.
  void send(const Message& message) const;

  /// Whether a message, or the end, arrived within that time, which may be infinite.
  bool wait(double seconds) const;

  /// Empty if the other end is gone.
  std::optional<Message> receive() const;

 private:
  bool read(void* to, std::size_t bytes) const;

  int descriptor_;
};

}  // namespace cometune::tuning
