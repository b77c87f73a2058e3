#include "cometune/base/free_memory.hpp"

#include <gtest/gtest.h>

#include "scratch_folder.hpp"

namespace cometune::testing {
namespace {

/// The files of a machine with 1,024,000 bytes available.
class FreeMemory : public ::testing::Test {
 protected:
  FreeMemory() { write("proc/meminfo", "MemTotal: 4000 kB\nMemAvailable:    1000 kB\n"); }

  void write(const std::string& name, const std::string& text) const {
    create_directories((root_.path() / name).parent_path());
    root_.write(name, text);
  }

  std::size_t free_bytes() const { return free_memory(root_.path()); }

 private:
  ScratchFolder root_;
};

TEST_F(FreeMemory, IsTheMachinesUnlessALimitIsLower) {
  EXPECT_EQ(free_bytes(), 1'024'000);
  write("proc/self/cgroup", "0::/user\n");
  for (const char* limit : {"max\n", "9000000\n"}) {
    write("sys/fs/cgroup/user/memory.max", limit);
    EXPECT_EQ(free_bytes(), 1'024'000);
  }
}

TEST_F(FreeMemory, IsWhatABatchJobHasLeftBesideItsCachedFiles) {
  write("proc/self/cgroup", "0::/slurm/job/task\n");
  write("sys/fs/cgroup/slurm/memory.max", "900000\n");
  write("sys/fs/cgroup/slurm/job/task/memory.max", "max\n");
  write("sys/fs/cgroup/slurm/job/memory.max", "50000\n");
  write("sys/fs/cgroup/slurm/job/memory.current", "30000\n");
  write("sys/fs/cgroup/slurm/job/memory.stat", "anon 9\ninactive_file 200\nactive_file 4000\n");
  EXPECT_EQ(free_bytes(), 24'200);
  write("sys/fs/cgroup/slurm/job/memory.current", "60000\n");
  EXPECT_EQ(free_bytes(), 0);
}

TEST_F(FreeMemory, SeesTheLimitOfAContainerUnderTheFirstVersionOfCgroups) {
  write("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/docker/abc\n0::/\n");
  write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "50000\n");
  write("sys/fs/cgroup/memory/memory.usage_in_bytes", "30000\n");
  write("sys/fs/cgroup/memory/memory.stat", "inactive_file 7\ntotal_inactive_file 200\n");
  EXPECT_EQ(free_bytes(), 20'200);
}

}  // namespace
}  // namespace cometune::testing
