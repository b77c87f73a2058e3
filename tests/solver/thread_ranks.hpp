#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <numeric>
#include <thread>

#include "cometune/base/message.hpp"
#include "cometune/ranks/communicator.hpp"

namespace cometune::testing {

/// One of a job's ranks, which are threads of this process.
class ThreadRank final : public ranks::Communicator {
 public:
  struct Mail {
    std::mutex mutex;
    std::condition_variable arrival;
    std::map<std::tuple<int, int, bool>, std::deque<std::string>> queues;  ///< from, to, collective
  };

  ThreadRank(int rank, int size, Mail& mail) : mail_(mail) {
    rank_ = rank;
    size_ = size;
    machine_.resize(size);
    std::iota(machine_.begin(), machine_.end(), 0);
  }

  std::vector<std::string> gather(const std::string& text) override {
    std::vector<std::string> texts(size_);
    for (int rank = 0; rank < size_; ++rank) {
      put(rank, true, text);
    }
    for (int rank = 0; rank < size_; ++rank) {
      texts[rank] = get(rank, true);
    }
    return texts;
  }

  void sum(std::span<double> values) override {
    const auto messages = gather(pack(std::vector(values.begin(), values.end())));
    std::ranges::fill(values, 0);
    for (const std::string& message : messages) {
      std::vector<double> terms;
      unpack(message, terms);
      std::ranges::transform(terms, values, values.begin(), std::plus());
    }
  }

  void sum_to(int /*rank*/, std::span<double> values) override { sum(values); }

  void post(const std::vector<ranks::Outgoing>& outgoing,
            const std::vector<ranks::Incoming>& incoming) override {
    for (const auto& [rank, bytes] : outgoing) {
      put(rank, false, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    expected_.insert(expected_.end(), incoming.begin(), incoming.end());
  }

  void wait() override {
    for (const auto& [rank, bytes] : expected_) {
      get(rank, false).copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
    }
    expected_.clear();
  }

  void barrier() override { gather(""); }
  void progress() override {}
  void leave() override {}
  bool lower_rank_fails() override { return false; }
  void end_job(int /*status*/) override {}

 private:
  void put(int to, bool is_collective, std::string bytes) {
    const std::lock_guard lock(mail_.mutex);
    mail_.queues[{rank_, to, is_collective}].push_back(std::move(bytes));
    mail_.arrival.notify_all();
  }

  std::string get(int from, bool is_collective) {
    std::unique_lock lock(mail_.mutex);
    std::deque<std::string>& queue = mail_.queues[{from, rank_, is_collective}];
    mail_.arrival.wait(lock, [&] { return !queue.empty(); });
    std::string bytes = std::move(queue.front());
    queue.pop_front();
    return bytes;
  }

  Mail& mail_;
  std::vector<ranks::Incoming> expected_;
};

inline void run_on_threads(int size, const std::function<void(ranks::Communicator&)>& work) {
  ThreadRank::Mail mail;
  std::vector<std::jthread> threads;
  threads.reserve(size);
  for (int rank = 0; rank < size; ++rank) {
    threads.emplace_back([&, rank] {
      ThreadRank comm(rank, size, mail);
      work(comm);
    });
  }
}

}  // namespace cometune::testing
