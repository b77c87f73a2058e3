#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <vector>

namespace cometune::ranks {

/// Bytes on their way to or from another rank.
template <class Byte>
struct Message {
  int rank = 0;
  std::span<Byte> bytes;
};
using Outgoing = Message<const std::byte>;
using Incoming = Message<std::byte>;

/// Seconds that a rank did not compute.
struct Clocks {
  double communicating = 0;  ///< copying what it sends and receives
  double waiting = 0;        ///< for other ranks, and for the network
};

/// The processes of one job. All of them call `sum`, `sum_to`, `gather` and what is built on those
/// in the same order.
class Communicator {
 public:
  virtual ~Communicator() = default;

  int rank() const { return rank_; }
  int size() const { return size_; }
  /// The lead speaks for the job, and writes its results.
  bool leads() const { return rank_ == 0; }

  /// The ranks on this one's machine, itself among them, in rising order.
  const std::vector<int>& machine() const { return machine_; }

  /// Every rank gets the same bits.
  virtual void sum(std::span<double> values) = 0;
  virtual void sum_to(int rank, std::span<double> values) = 0;

  /// Every rank gets each rank's text, by rank.
  virtual std::vector<std::string> gather(const std::string& text) = 0;

  /// Sets messages moving. Their memory is the job's until `wait` returns.
  virtual void post(const std::vector<Outgoing>& outgoing,
                    const std::vector<Incoming>& incoming) = 0;
  virtual void wait() = 0;

  /// Returns once all ranks have come this far.
  virtual void barrier() = 0;

  /// For a rank that waits for something else: others may need its help to end their last call.
  virtual void progress() = 0;

  /// Ends this rank's part in the job, once all have come this far.
  virtual void leave() = 0;

  /// For a rank that has failed: whether a lower one has too, and so speaks for the job.
  virtual bool lower_rank_fails() = 0;

  /// Has the launcher end all ranks with this status. A lone process is left to end itself.
  virtual void end_job(int status) = 0;

  double total(double value) {
    sum({&value, 1});
    return value;
  }

  double largest(double value);

  /// By rank. The value is plain data, and all ranks run one build.
  template <class Value>
  std::vector<Value> each(const Value& value) {
    std::vector<Value> values;
    for (const std::string& text : gather({reinterpret_cast<const char*>(&value), sizeof value})) {
      std::memcpy(&values.emplace_back(), text.data(), sizeof value);
    }
    return values;
  }

  /// These two carry a string, or a vector of plain data, between two ranks.
  template <class Items>
  void send(int rank, const Items& items) {
    const std::size_t count = items.size();
    post({{rank, std::as_bytes(std::span(&count, 1))}, {rank, std::as_bytes(std::span(items))}},
         {});
    wait();
  }

  template <class Items>
  void receive(int rank, Items& items) {
    std::size_t count = 0;
    post({}, {{rank, std::as_writable_bytes(std::span(&count, 1))}});
    wait();
    items.resize(count);
    post({}, {{rank, std::as_writable_bytes(std::span(items))}});
    wait();
  }

  Clocks clocks;

 protected:
  int rank_ = 0;
  int size_ = 1;
  std::vector<int> machine_{0};
};

/// The job of a process that works by itself. It needs no MPI.
Communicator& alone();

/// Throws InputError, naming `what`, unless all ranks have the same text.
void require_same(Communicator& comm, const std::string& text, const std::string& what);

}  // namespace cometune::ranks
