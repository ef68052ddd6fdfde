#include "report/warnings.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace particlebench::bench {
namespace {

std::string before_run(const BuildInfo& build, const os::Machine& machine) {
  const Sweep sweep{.budget = {.most_rounds = 9}};
  std::ostringstream out;
  warn_before_run(out, {.sweep = &sweep, .builds = {{.info = build}}, .system = {true, true}},
                  machine);
  return out.str();
}

std::string after_run(bool settled, double noise_floor) {
  Record record;
  record.settled = settled;
  record.why_unsettled = settled ? "" : "the host was busy";
  record.noise_floor = noise_floor;
  std::ostringstream out;
  warn_after_run(out, {record});
  return out.str();
}

testing::AssertionResult says(const std::string& text, const std::string& words) {
  return testing::AssertionResult(text.find(words) != std::string::npos) << text;
}

TEST(Warnings, AGoodBuildOnAQuietMachineGetsNone) {
  EXPECT_EQ(before_run({}, {.cpus = 2, .load = 0.5}), "");
  EXPECT_EQ(after_run(true, 1.01), "");
}

TEST(Warnings, NameTheCause) {
  EXPECT_TRUE(says(before_run({.optimised = false}, {}), "not optimised"));
  EXPECT_TRUE(says(before_run({.sanitised = true}, {}), "sanitised"));
  EXPECT_TRUE(says(before_run({}, {.frequency_scaling = true}), "frequency scaling"));
  EXPECT_TRUE(says(before_run({}, {.cpus = 2, .load = 1.9}), "load 1.9 on 2 CPUs"));
  EXPECT_TRUE(says(before_run({}, {.emulated = true}), "emulated"));
  EXPECT_TRUE(says(after_run(false, 1), "1 case did not settle: the host was busy"));
  EXPECT_TRUE(says(after_run(true, 0.95), "differed from itself by up to 5.0%"));
}

}  // namespace
}  // namespace particlebench::bench
