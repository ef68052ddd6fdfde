// What the runner makes of a made-up /sys and /proc.
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "os/cpu_choice.hpp"
#include "os/machine.hpp"
#include "os/system_memory.hpp"

namespace particlebench::bench {
namespace {

class MadeUpMachine : public testing::Test {
 protected:
  ~MadeUpMachine() override { std::filesystem::remove_all(root); }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text << '\n';
  }

  void write_each(const std::string& file, const std::vector<std::string>& texts) const {
    for (std::size_t cpu = 0; cpu < texts.size(); ++cpu)
      write("sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/" + file, texts[cpu]);
  }

  std::vector<int> order(const std::vector<int>& allowed) const {
    return separate_cores_first(choose_kind(os::describe_cpus(allowed, root), {}).cpus);
  }

  std::filesystem::path root = testing::TempDir() + "machine-" + std::to_string(getpid());
};

TEST_F(MadeUpMachine, HybridCoresAreOfOneKindAndSeparate) {
  write("sys/devices/cpu_atom/cpus", "4-5");
  write_each("topology/thread_siblings_list", {"0-1", "0-1", "2,3", "2,3", "4", "5"});
  write_each("cpufreq/cpuinfo_max_freq", {"5200", "5200", "4900", "4900", "4600", "4600"});
  EXPECT_EQ(order({0, 1, 2, 3, 4, 5}), (std::vector{0, 2, 1, 3}));
  EXPECT_EQ(order({4, 5}), (std::vector{4, 5}));
}

TEST_F(MadeUpMachine, BigCoresAndLargeCachesArePreferred) {
  EXPECT_EQ(order({0, 1, 2, 3}), (std::vector{0, 1, 2, 3}));
  write_each("cpu_capacity", {"400", "1024", "1024", "1024"});
  EXPECT_EQ(order({0, 1, 2, 3}), (std::vector{1, 2, 3}));
  write_each("cache/index3/size", {"32768K", "32768K", "98304K", "98304K"});
  EXPECT_EQ(order({0, 1, 2, 3}), (std::vector{2, 3}));
}

TEST_F(MadeUpMachine, AnArmBoardIsNamedWithTheCoreThatRuns) {
  write("sys/firmware/devicetree/base/model", std::string("Pear Board 5 Rev 1.4") + '\0');
  write("proc/cpuinfo",
        "processor\t: 0\nmodel name\t: ARMv8\nCPU implementer\t: 0x41\nCPU part\t: 0xd05\n\n"
        "processor\t: 1\nmodel name\t: ARMv8\nCPU implementer\t: 0x41\nCPU part\t: 0xd0b\n\n"
        "processor\t: 2\nCPU implementer\t: 0x61\nCPU part\t: 0x023");
  write_each("cache/index0/level", {"1", "1"});
  write_each("cache/index0/size", {"32K", "64K"});
  write_each("cache/index1/level", {"1", "1"});
  write_each("cache/index1/type", {"Instruction", "Instruction"});
  write_each("cache/index2/level", {"2", "2"});
  write_each("cache/index2/size", {"128K", "512K"});
  os::Machine machine;
  os::describe_core(machine, 1, root);
  EXPECT_EQ(machine.cpu, "Pear Board 5, Cortex-A76");
  EXPECT_EQ(machine.cache_bytes, (std::array<std::uint64_t, 3>{64 << 10, 512 << 10, 0}));
  os::describe_core(machine, 2, root);
  EXPECT_EQ(machine.cpu, "Pear Board 5, Arm core 0x023 by maker 0x61");
}

TEST_F(MadeUpMachine, TheTightestQuotaOfAnyAncestorLimitsTheThreads) {
  write("proc/self/cgroup", "3:cpu,cpuacct:/a/b\n0::/c/d");
  write("sys/fs/cgroup/c/d/cpu.max", "max 100000");
  write("sys/fs/cgroup/cpu/a/b/cpu.cfs_quota_us", "-1");
  write("sys/fs/cgroup/cpu/a/b/cpu.cfs_period_us", "100000");
  EXPECT_EQ(os::cpu_quota(root), std::nullopt);
  write("sys/fs/cgroup/c/cpu.max", "250000 100000");
  EXPECT_EQ(
      choose_kind(os::describe_cpus(std::vector{0, 1, 2, 3}, root), os::cpu_quota(root)).width(),
      2U);
  write("sys/fs/cgroup/cpu/a/b/cpu.cfs_quota_us", "50000");
  EXPECT_EQ(os::cpu_quota(root), 0.5);
}

TEST_F(MadeUpMachine, AMemoryLimitInANestedGroupIsRead) {
  write("proc/meminfo", "MemAvailable: 1000 kB");
  write("proc/self/cgroup", "4:memory:/a/b");
  EXPECT_EQ(os::available_memory(root), 1024000U);
  write("sys/fs/cgroup/memory/a/memory.limit_in_bytes", "4096");
  EXPECT_EQ(os::available_memory(root), 4096U);
}

}  // namespace
}  // namespace particlebench::bench
