#include "cometune/ranks/shared_counters.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <memory>

#include "cometune/base/error.hpp"

namespace cometune::ranks {
namespace {

/// One of two ranks on a machine. `hear` is given its text, and returns that of rank 0.
class OneOfTwo final : public Communicator {
 public:
  OneOfTwo(int rank, std::function<std::string(const std::string&)> hear) : hear_(std::move(hear)) {
    rank_ = rank;
    size_ = 2;
    machine_ = {0, 1};
  }

  std::vector<std::string> gather(const std::string& text) override { return {hear_(text), ""}; }
  void sum(std::span<double> /*values*/) override {}
  void sum_to(int /*rank*/, std::span<double> /*values*/) override {}
  void post(const std::vector<Outgoing>& /*out*/, const std::vector<Incoming>& /*in*/) override {}
  void wait() override {}
  void barrier() override {}
  void progress() override {}
  void leave() override {}
  bool lower_rank_fails() override { return false; }
  void end_job(int /*status*/) override {}

 private:
  std::function<std::string(const std::string&)> hear_;
};

TEST(SharedCounters, AreSharedWithTheRanksThatCanReachThem) {
  std::string offered;
  OneOfTwo second(1, [&](const std::string&) { return offered; });
  std::unique_ptr<SharedCounters> of_second;
  OneOfTwo first(0, [&](const std::string& name) {
    offered = name;
    of_second = std::make_unique<SharedCounters>(second);
    return name;
  });
  SharedCounters of_first(first);
  const auto ours = of_first.reset();
  const auto theirs = of_second->reset();
  ASSERT_EQ(ours.size(), 2);
  ASSERT_EQ(theirs.size(), 2);
  theirs[1] += 7;
  EXPECT_EQ(ours[1], 7);
  of_first.reset();
  EXPECT_EQ(theirs[1], 0);

  // The name is gone by now, as it is for a rank in another container.
  EXPECT_TRUE(SharedCounters(second).reset().empty());
}

}  // namespace
}  // namespace cometune::ranks
