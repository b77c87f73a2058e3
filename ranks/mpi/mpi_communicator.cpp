// The only file that calls MPI. An error of MPI itself ends the job, which is MPI's default.
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>
#include <utility>

#include "cometune/base/error.hpp"
#include "cometune/ranks/launch.hpp"

namespace cometune::ranks {
namespace {

constexpr int message_tag = 0;
constexpr int failure_tag = 1;

/// MPI counts in `int`.
constexpr std::size_t longest_message = 1 << 30;

int count_of(std::size_t size) {
  COMETUNE_ASSERT(std::in_range<int>(size));
  return static_cast<int>(size);
}

template <class Work>
void add_time(double& seconds, const Work& work) {
  const double start = MPI_Wtime();
  work();
  seconds += MPI_Wtime() - start;
}

class MpiCommunicator final : public Communicator {
 public:
  MpiCommunicator() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);

    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
    int count = 0;
    MPI_Comm_size(machine, &count);
    machine_.resize(count);
    MPI_Allgather(&rank_, 1, MPI_INT, machine_.data(), 1, MPI_INT, machine);
    MPI_Comm_free(&machine);
  }

  void sum(std::span<double> values) override {
    add_time(clocks.waiting, [&] {
      MPI_Allreduce(MPI_IN_PLACE, values.data(), count_of(values.size()), MPI_DOUBLE, MPI_SUM,
                    MPI_COMM_WORLD);
    });
  }

  void sum_to(int rank, std::span<double> values) override {
    add_time(clocks.waiting, [&] {
      MPI_Reduce(rank == rank_ ? MPI_IN_PLACE : values.data(),
                 rank == rank_ ? values.data() : nullptr, count_of(values.size()), MPI_DOUBLE,
                 MPI_SUM, rank, MPI_COMM_WORLD);
    });
  }

  std::vector<std::string> gather(const std::string& text) override {
    const int length = count_of(text.size());
    std::vector<int> lengths(size_);
    std::vector<int> starts(size_);
    std::string all;
    add_time(clocks.waiting, [&] {
      MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD);
      all.resize(count_of(std::accumulate(lengths.begin(), lengths.end(), std::size_t{0})));
      std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
      MPI_Allgatherv(text.data(), length, MPI_BYTE, all.data(), lengths.data(), starts.data(),
                     MPI_BYTE, MPI_COMM_WORLD);
    });
    std::vector<std::string> texts(size_);
    for (int rank = 0; rank < size_; ++rank) {
      texts[rank] = all.substr(starts[rank], lengths[rank]);
    }
    return texts;
  }

  void post(const std::vector<Outgoing>& outgoing, const std::vector<Incoming>& incoming) override {
    add_time(clocks.communicating, [&] {
      start(incoming, MPI_Irecv);
      start(outgoing, MPI_Isend);
    });
  }

  void wait() override {
    const int count = count_of(requests_.size());
    // MPI copies what has already arrived only when it is asked about it.
    int done = 0;
    add_time(clocks.communicating,
             [&] { MPI_Testall(count, requests_.data(), &done, MPI_STATUSES_IGNORE); });
    add_time(clocks.waiting, [&] { MPI_Waitall(count, requests_.data(), MPI_STATUSES_IGNORE); });
    requests_.clear();
  }

  void barrier() override { MPI_Barrier(MPI_COMM_WORLD); }

  void progress() override {
    int found = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  }

  void leave() override {
    // The lead may yet fail, and ranks inside MPI_Finalize are not reliably aborted.
    barrier();
    MPI_Finalize();
  }

  // With messages under way, MPI would write into memory that the exception has freed.
  bool lower_rank_fails() override { return requests_.empty() && lower_rank_speaks(); }

  void end_job(int status) override {
    // The launcher of Open MPI 5 drops what it has not yet passed on, such as the reason.
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    MPI_Abort(MPI_COMM_WORLD, status);
  }

 private:
  template <class Byte, class Call>
  void start(const std::vector<Message<Byte>>& messages, Call call) {
    for (const auto& [rank, bytes] : messages) {
      for (std::size_t done = 0; done < bytes.size(); done += longest_message) {
        call(&bytes[done], count_of(std::min(longest_message, bytes.size() - done)), MPI_BYTE, rank,
             message_tag, MPI_COMM_WORLD, &requests_.emplace_back());
      }
    }
  }

  /// Bad input stops all ranks at nearly the same time. Each tells those above it, and the one
  /// that hears nothing is the lowest. No rank that still works has to answer.
  bool lower_rank_speaks() const {
    constexpr double listening_seconds = 2;
    for (int rank = rank_ + 1; rank < size_; ++rank) {
      MPI_Request request = MPI_REQUEST_NULL;
      MPI_Isend(nullptr, 0, MPI_BYTE, rank, failure_tag, MPI_COMM_WORLD, &request);
      MPI_Request_free(&request);
    }
    int heard = 0;
    const double end = MPI_Wtime() + listening_seconds;
    while (!leads() && heard == 0 && MPI_Wtime() < end) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      MPI_Iprobe(MPI_ANY_SOURCE, failure_tag, MPI_COMM_WORLD, &heard, MPI_STATUS_IGNORE);
    }
    return heard != 0;
  }

  std::vector<MPI_Request> requests_;
};

}  // namespace

Communicator& start_mpi() {
  static MpiCommunicator comm;
  return comm;
}

}  // namespace cometune::ranks
